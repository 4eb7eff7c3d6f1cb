// Downloads a picture as the page shows it. A chart is several layers of SVG, and a drawing one.
const SVG = "http://www.w3.org/2000/svg";
const LOOKS = `fill fill-opacity stroke stroke-opacity stroke-width stroke-dasharray opacity font-size
  font-weight font-style text-anchor white-space display`.split(/\s+/);
const FONTS = "'Source Sans', 'Source Sans 3', Calibri, Helvetica, Arial, sans-serif";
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
    copies[index].style.fontFamily = /mono/i.test(style.fontFamily) ? style.fontFamily : FONTS;
    if (style.dominantBaseline === "central") copies[index].setAttribute("dy", "0.35em");
  });
  copy.querySelectorAll(".draglayer, .hoverlayer, .zoomlayer").forEach((each) => each.remove());
  return [...copy.childNodes];
}

function asSvg(box) {
  const layers = [...box.querySelectorAll("svg.main-svg, .picture svg")];
  const drawn = layers[0].viewBox.baseVal?.width ? layers[0].viewBox.baseVal : layers[0].getBoundingClientRect();
  const [width, height] = [drawn.width, drawn.height].map((side) => Math.ceil(side) + 2 * MARGIN);
  const svg = svgElement("svg", { width, height, viewBox: `${-MARGIN} ${-MARGIN} ${width} ${height}` });
  const fill = getComputedStyle(document.querySelector(".stApp")).backgroundColor;
  svg.append(svgElement("rect", { x: -MARGIN, y: -MARGIN, width, height, fill }), ...layers.flatMap(withLooks));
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
  const kind = event.target.dataset?.download?.toLowerCase();
  if (!kind) return;
  const svg = asSvg(event.target.closest("[class*=st-key-picture-], .st-key-screen"));
  const file = kind === "png" ? await asPng(svg) : new Blob([svg.text], { type: "image/svg+xml" });
  const name = `blotto-${location.pathname.split("/").pop() || "battle"}.${kind}`;
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
