// A picture's menu, which saves the picture as the page shows it.
// A chart is several layers of SVG, and a drawing one.
const SVG = "http://www.w3.org/2000/svg";
const LOOKS = `fill fill-opacity stroke stroke-opacity stroke-width stroke-dasharray opacity font-size
  font-weight font-style text-anchor white-space display`.split(/\s+/);
// A saved picture cannot use the page's own fonts.
const FONTS = "'Source Sans 3', Calibri, Helvetica, Arial, sans-serif";
const MARGIN = 16;
const SLIDE = { width: 1920, height: 1080 };

function svgElement(tag, attributes) {
  const element = document.createElementNS(SVG, tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  return element;
}

// Other programs know nothing of the page's style sheets.
function withLooks(layer) {
  const copy = layer.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  layer.querySelectorAll("*").forEach((original, index) => {
    const style = getComputedStyle(original);
    LOOKS.forEach((name) => copies[index].style.setProperty(name, style.getPropertyValue(name)));
    copies[index].style.fontFamily = /mono/i.test(style.fontFamily) ? "monospace" : FONTS;
    if (style.dominantBaseline === "central") copies[index].setAttribute("dy", "0.35em");
  });
  copy.querySelectorAll(".draglayer, .hoverlayer, .zoomlayer").forEach((each) => each.remove());
  return [...copy.childNodes];
}

// How far the shapes reach in the saved picture's fonts, which may be wider than the page's.
function measured(svg) {
  svg.style.cssText = "position: fixed; visibility: hidden";
  document.body.append(svg);
  const reach = svg.getBBox();
  svg.remove();
  svg.removeAttribute("style");
  return reach;
}

function asSvg(box) {
  const layers = [...box.querySelectorAll("svg.main-svg, .picture svg")];
  const svg = svgElement("svg", {});
  svg.append(...layers.flatMap(withLooks));
  const frame = layers[0].viewBox.baseVal;
  if (frame?.width) svg.append(svgElement("rect", { width: frame.width, height: frame.height, fill: "none" }));
  const drawn = frame?.width ? measured(svg) : new DOMRect(0, 0, layers[0].clientWidth, layers[0].clientHeight);
  const [x, y] = [drawn.x, drawn.y].map((edge) => Math.floor(edge) - MARGIN);
  const [width, height] = [drawn.width, drawn.height].map((side) => Math.ceil(side) + 2 * MARGIN);
  const fill = getComputedStyle(document.querySelector(".stApp")).backgroundColor;
  svg.prepend(svgElement("rect", { x, y, width, height, fill }));
  Object.entries({ width, height, viewBox: `${x} ${y} ${width} ${height}` }).forEach((each) => svg.setAttribute(...each));
  return { text: new XMLSerializer().serializeToString(svg), width, height, background: fill };
}

async function asPng({ text, width, height, background }) {
  const image = new Image();
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(text)}`;
  await image.decode();
  const scale = Math.max(2, Math.min(SLIDE.width / width, SLIDE.height / height));
  const size = { width: Math.round(width * scale), height: Math.round(height * scale) };
  const canvas = Object.assign(document.createElement("canvas"), size);
  const context = Object.assign(canvas.getContext("2d"), { fillStyle: background });
  context.fillRect(0, 0, size.width, size.height);
  context.drawImage(image, 0, 0, size.width, size.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

async function downloadPicture(event) {
  const kind = event.target.dataset?.download;
  if (!kind) return;
  const svg = asSvg(event.target.closest("[class*=st-key-picture-], .st-key-screen"));
  const file = kind === "png" ? await asPng(svg) : new Blob([svg.text], { type: "image/svg+xml" });
  const name = `blotto-${location.pathname.split("/").pop() || "battle"}.${kind}`;
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// The menu closes on a choice, on a click elsewhere and on Escape.
function usePictureMenu(event) {
  const menu = document.querySelector(".picture-menu[open]");
  if (!menu || (event.type === "keydown" ? event.key !== "Escape" : event.target === menu.firstChild)) return;
  if (event.type === "click" && event.target.matches("[data-lesson]")) {
    menu.closest("[class*=st-key-tools-]").querySelector(".stButton button").click();
  }
  if (menu.contains(document.activeElement)) menu.firstChild.focus();
  menu.open = false;
}

if (!window.blottoLab) ["click", "keydown"].forEach((type) => addEventListener(type, usePictureMenu));
