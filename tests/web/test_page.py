"""The page, as someone uses it."""

import os
import struct

from browser import BrowserTest
from selenium.webdriver import ActionChains, Keys
from support import BUILD, ROOT, fixture

LOGS = ROOT / "tests/fixtures/logs/alderlake-7.3"
BRIGHTNESS = """
const style = getComputedStyle(document.body);
return [style.backgroundColor, style.color].map((colour) => Number(colour.match(/\\d+/)[0]));
"""


class Loading(BrowserTest):
    def test_the_first_answer_needs_no_table(self):
        self.server.sends_whole_table.clear()
        self.open(table="loading")
        self.assertEqual(self.typed(), "apple_icestorm_pmu/cycles/")
        self.assertIn("type=10 config=0x2 ", self.text("#result"))
        first = [BUILD / "web" / (path[1:] or "index.html") for path in self.server.requests[:-1]]
        self.assertLess(sum(path.stat().st_size for path in first), 1_000_000)
        self.until(lambda: 0 < self.find("#progress").get_property("value") < 1)
        self.assertTrue(self.find("#progress").is_displayed())

        self.paste("apple_icestorm_pmu/inst_branch/")
        self.assertEqual(
            (self.text("#summary"), self.texts("mark")), ("Waiting for the vendor table", [])
        )
        self.server.sends_whole_table.set()
        self.until(lambda: "config=0x8d" in self.text("#result"))
        self.assertFalse(self.find("#progress").is_displayed())

    def test_a_missing_table_is_said_and_can_be_fetched_again(self):
        self.server.lacks_table = True
        self.open(table="missing", q="inst_branch", machine="@apple-m1")
        self.assertIn("did not load", self.find("#table").text)
        self.assertIn("needs the vendor table", self.text("#result"))
        self.server.lacks_table = False
        self.find("#retry").click()
        self.until(lambda: "2 events count" in self.text("#summary"))

    def test_every_example_is_answered(self):
        self.open()
        for example in self.find_all("#examples button"):
            example.click()
            self.settle()
            self.assertTrue(self.text("#result") and self.text("#story"), example.text)


class Typing(BrowserTest):
    def test_each_keystroke_is_answered_and_nothing_is_sent(self):
        self.open(q="", machine="@icelake")
        self.server.requests.clear()
        for key, marks in zip("cs,x", (["c"], [], [], ["x"]), strict=True):
            self.find("#text").send_keys(key)
            self.settle()
            self.assertEqual(self.texts("mark.error"), marks)
        self.assertEqual(self.server.requests, [])

    def test_a_click_applies_a_fix_and_back_undoes_it(self):
        text = "cs/name='é😀'/,armv8_cortex_a53/cycles/"
        self.open(q=text, machine="@rk3399")
        self.assertEqual(self.texts("mark")[-1], "cycles")
        self.click(".fix", "hw:cycles")
        self.assertEqual(self.typed(), text.replace("/cycles", "/hw:cycles"))
        self.until(lambda: "hw" in self.driver.current_url)
        self.driver.back()
        self.until(lambda: self.typed() == text)

    def test_a_command_is_underlined_and_corrected(self):
        self.open(q="perf stat -o cylces.txt -e cs -e cylces ./cylces", machine="@zen4")
        self.assertIn("perf would stop", self.text("#summary"))
        self.assertEqual(self.texts("mark"), ["cylces"])
        self.click(".fixes .fix")
        self.assertEqual(self.typed(), "perf stat -o cylces.txt -e cs -e cycles ./cylces")
        self.paste("perf record -e cycles:ppp true")
        self.click(".corrected .fix")
        self.assertEqual(self.typed(), "perf record -e cycles:pp true")

    def test_pasted_text_stays_text(self):
        markup = "<img src=x onerror=alert(1)>"
        capture = self.tmp / f"{markup}.txt"
        pmu = "/sys/devices/cpu/type:4\n/sys/devices/cpu/format/event:config:0-7\n"
        capture.write_text(f"{pmu}{markup}\n")
        for mode in "check", "plan", "metrics", "search", "log":
            self.open(q=markup, mode=mode, machine=["@zen4", markup], kernel="")
            self.drop(capture, "#machines")
            self.until(lambda: len(self.texts("select")) == 3)
            self.settle()
            self.assertEqual((self.typed(), self.find_all("img")), (markup, []))

    def test_options_change_the_answer(self):
        self.open(q="UOPS_ISSUED:ANY:c=1", machine="@icelake")
        self.assertIn("Rejected", self.text("#summary"))
        self.click("#options summary")
        self.click("#foreign")
        self.assertIn("config=0x100010e", self.text("#result"))
        self.paste("many", "#counters")
        self.assertIn("must be a number", self.text("#summary"))


class Inputs(BrowserTest):
    def test_the_address_holds_the_question_with_its_capture(self):
        self.open(q="{cycles,instructions}:u", mode="plan", record=1, kernel="6.1")
        self.click("#capture summary")
        self.paste(fixture("alderlake").read_text(), "#capture-text")
        self.click("#use-capture")
        self.click("#compare")
        self.until(lambda: "machine=" in self.driver.current_url.partition("capture=")[2])
        answer, address = self.text("#answer"), self.driver.current_url
        self.assertIn("cpu_atom", answer)
        self.visit(address)
        self.assertEqual(self.text("#answer"), answer)
        self.assertTrue(self.find("#record").is_selected())
        self.visit(address[: address.index("capture=") + 100])
        self.assertIn("cut short", self.text("#summary"))

    def test_a_capture_is_known_wherever_it_is_put(self):
        capture = self.tmp / "saved on Windows.txt"
        capture.write_text(fixture("power10").read_text(), encoding="utf-16", newline="\r\n")
        self.open(q="cpu/event=0x400f0,mark=1/")
        self.drop(capture)
        self.until(lambda: "config=0x401f0" in self.text("#result"))
        self.open()
        self.paste(fixture("alderlake").read_text())
        self.click("#result .fix", "Use it as the machine")
        self.paste("cycles")
        self.assertEqual(self.texts(".event .pmu"), ["cpu_atom", "cpu_core"])

    def test_a_perf_data_chooses_its_own_machine(self):
        self.open()
        self.drop(LOGS / "perf.data")
        self.until(lambda: "cpu_atom" in self.text("#result"))
        self.assertIn("@alderlake", self.text("#result .notice"))
        self.until(self.find("#no-address").is_displayed)

    def test_a_perf_data_of_several_gigabytes(self):
        data = bytearray((LOGS / "perf.data").read_bytes())
        end_of_samples = sum(struct.unpack_from("<QQ", data, 40))
        features = int.from_bytes(data[72:104], "little").bit_count()
        for gap in 3 << 30, 5 << 30:
            moved = data.copy()
            for at in 48, *range(end_of_samples, end_of_samples + 16 * features, 16):
                struct.pack_into("<Q", moved, at, struct.unpack_from("<Q", data, at)[0] + gap)
            with open(self.tmp / f"{gap}.data", "wb") as file:
                file.write(moved[:end_of_samples])
                file.seek(gap, os.SEEK_CUR)
                file.write(moved[end_of_samples:])
            self.open()
            self.drop(file.name)
            self.until(lambda: "Reading" in self.text("#prompt"))
            self.settle()
            self.assertIn("@alderlake stands in", self.text("#result"))

    def test_a_cut_perf_data_is_named_as_such(self):
        self.open()
        self.drop(self.write((LOGS / "perf.data").read_bytes()[:200], "perf.data"))
        self.until(lambda: "bad-perf-data" in self.text("#result"))

    def test_a_log_is_never_taken_for_the_browsers_own_machine(self):
        self.open()
        self.paste("perf_event_open({type=0, config=1, precise_ip=2}, 0, -1, -1, 0) = -1 ENOENT")
        self.assertIn("names no machine", self.text("#result .notice"))
        self.assertIn("failed, ENOENT", self.text(".event"))
        self.click("#same-machine")
        self.assertIn("apple_", self.text(".event .pmu"))

    def test_a_log_that_is_opened_becomes_the_text(self):
        self.open()
        self.find("#file").send_keys(str(LOGS / "strace.txt"))
        self.until(lambda: self.typed() == (LOGS / "strace.txt").read_text())
        self.settle()
        self.assertIn("opened", self.text(".event"))


class Drawings(BrowserTest):
    def test_bits_and_their_fields(self):
        self.open(q="cpu/event=0x1a2,umask=0x30,inv/", machine="@zen4")
        self.assertEqual(int("".join(self.texts(".bit")), 2), 0x1008030A2)
        self.assertEqual(self.texts(".value"), ["umask=0x30", "inv=0x1", "event=0x1a2"])
        bits, field = self.find_all(".bit")[-16:-8], self.find_all(".field")[-2]
        self.assertEqual(field.text, "umask")
        self.assertAlmostEqual(field.rect["x"], bits[0].rect["x"], delta=1)
        self.assertAlmostEqual(field.rect["width"], 8 * (bits[0].rect["width"] + 1), delta=5)

    def test_groups_on_counters(self):
        self.open(q="r11,r12", machine="@skylake")
        self.assertEqual(self.texts("tbody th"), ["counter 0", "counter 1"])
        self.paste("{r11,r12,r13},{r14,r15}")
        self.assertEqual(self.texts("thead .badge"), ["runs 50%"] * 2)
        self.assertEqual(self.texts("tbody tr:first-child .on-counter"), ["r11", "r14"])
        self.assertAlmostEqual(
            self.find(".share span").rect["width"] / self.find(".share").rect["width"], 0.5, 1
        )

    def test_the_screenshot_of_the_readme(self):
        self.emulate(height=760)
        self.open(q="cpu/event=0xd1,umask=0x20,cmask=2/u,cs:u", machine="@icelake")
        self.assertEqual(self.texts("mark.warning"), ["cs:u"])
        self.assertLess(self.find(".bits").rect["y"], 680)
        if os.environ.get("PPE_UPDATE"):
            self.driver.save_screenshot(str(ROOT / "docs/web.png"))

    def test_search_and_machines_side_by_side(self):
        self.open(q="cache-misses,mem_load_retired.l3_miss", machine=["@zen4", "@icelake"])
        cells = self.texts("tbody td")
        self.assertIn("counts different things", self.text("tbody th"))
        for cell, words in zip(
            cells, ("L2 misses", "L3 misses", "other CPUs", "100%"), strict=False
        ):
            self.assertIn(words, cell)
        self.click("#mode-search")
        self.paste("L2 misses")
        self.click("td .fix", "l2_lines_in")
        self.assertTrue(self.typed().startswith("l2_lines_in"))
        self.assertTrue(self.find("#mode-check").is_selected())


class Access(BrowserTest):
    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()
        self.settle()

    def tab_to(self, selector):
        for _ in range(30):
            self.press(Keys.TAB)
            if self.driver.switch_to.active_element in self.find_all(selector):
                return
        self.fail(f"the keyboard does not reach {selector}")

    def test_the_keyboard_alone(self):
        self.open(q="instrutions", machine="@zen3")
        self.tab_to("select")
        self.press(Keys.DOWN, Keys.DOWN)
        self.until(lambda: "zen4" in self.driver.current_url)
        self.tab_to(".fix")
        self.press(Keys.ENTER)
        self.press(",cs,faults")
        self.assertEqual(self.typed(), "instructions,cs,faults")
        self.tab_to("#result summary")
        self.press(Keys.ENTER)
        self.until(lambda: self.find_all(".bits"))

    def test_a_phone_never_scrolls_sideways(self):
        self.emulate(width=360)
        self.open()
        for example in self.find_all("#examples button"):
            example.click()
            self.settle()
            width = self.driver.execute_script("return document.documentElement.scrollWidth")
            self.assertLessEqual(width, 360, example.text)

    def test_light_and_dark(self):
        self.open()
        paper, ink = self.driver.execute_script(BRIGHTNESS)
        self.assertGreater(paper, ink + 150)
        self.emulate(scheme="dark")
        paper, ink = self.driver.execute_script(BRIGHTNESS)
        self.assertGreater(ink, paper + 150)
