import io

import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests import driver
from tests.browser.test_present import clicked, presented
from tests.driver import downloaded, press, show, type_into, visit
from tests.phones import RoomServer


def scanned(page):
    screen = Image.open(io.BytesIO(driver.screenshot(page)))
    return [code.text for code in zxingcpp.read_barcodes(screen)]


def send(phone, units, name=None):
    if name:
        phone.get_by_role("textbox", name="Your name").fill(name)
    for number, count in enumerate(units, 1):
        phone.get_by_role("spinbutton", name=f"Battlefield {number} worth").fill(str(count))
    phone.get_by_role("button", name="Send").click()


def test_two_rounds_with_three_phones_and_a_restart_during_send(browser, page, spare_port):
    flags = "--values", "4,3,2,1", "--units", "10", "--port", "{port}"
    with RoomServer(*flags, "--join-port", driver.free_port(), port=spare_port) as server:
        headline, screen = page.locator(".headline"), page.locator(".picture").first
        visit(page, server.host_link)
        assert "/host/" not in page.url + page.content()
        if "127.0.0.1" in server.address:  # This computer is on no network.
            show(page, "I have a tunnel or a proxy")
            type_into(page, "A public address", "class.example")
            server.address = f"https://class.example/join/{server.code}"
        expect(screen).to_contain_text("0 entries")
        assert scanned(page) == [server.address]

        phones = ana, bo, plain = [
            driver.new_page(browser, 390, 760, java_script_enabled=is_on)
            for is_on in (True, True, False)
        ]
        for phone in phones:
            phone.goto(server.join_url.lower())
            assert phone.evaluate("document.documentElement.scrollWidth") == 390
        ana.get_by_role("button", name="One more on Battlefield 1").click(click_count=3)
        expect(ana.get_by_text("7 units left")).to_be_visible()
        send(ana, (5, 5, 0, 0), "Ana")
        send(bo, (1, 2, 4, 3), "<i>Bo</i>")
        send(plain, (4, 2, 2, 3), "ana")
        expect(plain.get_by_role("alert")).to_contain_text("remove 1")
        send(plain, (4, 2, 2, 2))
        expect(plain.get_by_role("status").first).to_contain_text("Your entry is in: 4 2 2 2")

        show(page, "Present")
        expect(screen).to_contain_text("3 entries")
        assert presented(page).endswith(f"Join at {server.address}")
        assert scanned(page) == [server.address]
        for sentence in ("Closed, with 3", "3 goes to <i>Bo</i>", "2 goes to ana (2), with 50.0%"):
            page.keyboard.press("PageDown")
            expect(headline).to_contain_text(sentence)
        expect(ana.get_by_role("heading")).to_have_text("Round 1 is closed")
        page.keyboard.press("PageDown")
        expect(headline).to_contain_text("Ana leads 3 entries with 100.0%")
        expect(ana.get_by_text("Place 1 of 3")).to_be_visible()
        expect(ana.get_by_text("You beat ana (2), <i>Bo</i>.")).to_be_visible()
        expect(bo.get_by_text("would have done better")).to_be_visible()

        press(page, "Open round 2")
        expect(screen).to_contain_text("0 entries of 3")
        ana.get_by_role("button", name="One fewer on Battlefield 1").click()
        expect(ana.get_by_text("1 unit left")).to_be_visible()

        code, port = server.code, server.join_port
        server.words = server.words[:-2]
        server.kill()
        send(ana, (5, 5, 0, 0))
        expect(ana.get_by_text("Your entry may not be in yet")).to_be_visible()
        server.restart(page)
        assert (server.code, server.join_port) == (code, port)
        plain.get_by_role("link", name="Refresh this page").click()
        for phone, units in ((plain, (0, 0, 5, 5)), (bo, (6, 1, 2, 1))):
            expect(phone.get_by_role("heading", level=1)).to_have_text("Round 2")
            send(phone, units)
        for phone in phones:
            expect(phone.get_by_role("status").first).to_contain_text("Your entry is in")
        expect(headline).to_contain_text("3 entries so far")
        press(page, "Close round 2")
        press(page, "Reveal round 2")
        expect(headline).to_contain_text("<i>Bo</i> leads 3 entries with 100.0%")
        expect(ana.get_by_text("Place 2 of 3")).to_be_visible()

        for sentence in ("top 3", "play each other", "2 of 3 changed", "Ana leads after 2 rounds"):
            page.keyboard.press("PageDown")
            expect(headline).to_contain_text(sentence)
        presented(page)
        assert "an exploitability of" in clicked(page)

        show(page, "Present")
        show(page, "Manage")
        rows = [line.split(b",") for line in downloaded(page, "All rounds").splitlines()[1:]]
        assert [(row[0], row[4], row[5]) for row in rows[2:4]] == [
            (b"1", b"<i>Bo</i>", b"1 2 4 3"),
            (b"2", b"<i>Bo</i>", b"6 1 2 1"),
        ]
        for phone in phones:
            phone.context.close()
