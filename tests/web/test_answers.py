"""The page's library, in Chromium, must answer as the tool does."""

import json
import lzma
from collections import defaultdict

from browser import BrowserTest
from support import BUILD, ROOT, ask, ask_each

TABLE = BUILD / "events.ppe"
LOGS = ROOT / "tests/fixtures/logs"
ASK = """
const [questions, machine, capture, done] = arguments;
(async () => {
    if (!window.library) {
        window.library = new (await import("./library.js")).Library();
        await library.start();
        await library.loadTable();
    }
    const { captured } = await import("./question.js");
    const asked = capture ? captured(machine, new Blob([capture])) : { name: machine };
    const answers = questions.map(({ bytes, ...question }) => {
        const file = bytes && new File([new Uint8Array(bytes)], "log");
        const whole = { mode: "check", text: "", switches: [], settings: {}, file, ...question };
        return library.ask(whole, asked);
    });
    return JSON.stringify(await Promise.all(answers), (key, v) => (key === "pmus" ? [] : v));
})().then(done, (error) => done(String(error)));
"""
EVENT = ("name", "pmu", "leader", "cpus", "attr", "canonical", "start", "end", "errno", "outcome")
DIAGNOSTIC = ("severity", "code", "message", "errno", "start", "end")


def gist(answer):
    """What both must agree on. The tool's help also names its own options."""
    return {
        "ok": answer.get("ok", answer.get("failure")),
        "command": answer.get("command"),
        "events": [
            [*map(e.get, EVENT), e.get("share"), e.get("call", {}).get("errno")]
            for e in answer.get("events", [])
        ],
        "diagnostics": [
            [*map(d.get, DIAGNOSTIC), [(f["start"], f["end"], f["text"]) for f in d["fixes"]]]
            for d in answer.get("diagnostics", [])
        ],
        "assumed": [fact["statement"] for fact in answer.get("assumed", [])],
    }


class Answers(BrowserTest):
    def setUp(self):
        super().setUp()
        self.open()

    def page(self, questions, machine, capture=None):
        return json.loads(self.driver.execute_async_script(ASK, questions, machine, capture))

    def test_the_conformance_cases(self):
        batches = defaultdict(dict)
        for path in sorted((ROOT / "tests/conformance/suites").iterdir()):
            data = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
            for case in map(json.loads, data.splitlines()):
                batches[(case["machine"], *case.get("options", []))][case["text"]] = None
        self.assertGreater(sum(map(len, batches.values())), 30_000)
        for (name, *options), texts in batches.items():
            machine = ROOT / f"tests/conformance/machines/{name}.txt"
            switches = [option.removeprefix("--") for option in options]
            questions = [{"text": text, "switches": switches} for text in texts]
            ours = self.page(questions, machine.name, machine.read_text())
            theirs = ask_each(list(texts), *options, machine=machine, table=TABLE)
            for text, page, tool in zip(texts, ours, theirs, strict=True):
                self.assertEqual(gist(page), gist(tool), f"{name}: {text}")

    def test_commands_plans_and_metrics(self):
        many = "cycles,instructions,branches,branch-misses,cache-misses,LLC-loads,dTLB-loads,cs"
        command = "sudo perf record -b -e cycles:ppp,LLC-loads -- ./server"
        for machine in "@alderlake", "@zen4-guest", "@graviton3":
            for mode, text, words in (
                ("check", command, [command]),
                ("check", "perf stat -d make", ["perf", "stat", "-d", "make"]),
                ("plan", many, ["plan", many]),
                ("metrics", "TopdownL1,x=cs/cycles", ["-M", "TopdownL1,x=cs/cycles"]),
            ):
                with self.subTest(machine=machine, text=text):
                    (page,) = self.page([{"mode": mode, "text": text}], machine)
                    self.assertEqual(gist(page), gist(ask(*words, machine=machine, table=TABLE)))

    def test_a_search(self):
        (page,) = self.page([{"mode": "search", "text": "L2 misses"}], "@alderlake")
        tool = ask("--search", "L2 misses", command="list", machine="@alderlake", table=TABLE)
        self.assertEqual(*([m["name"] for m in answer["matches"]] for answer in (page, tool)))

    def decode(self, path, machine):
        question = {"bytes": list(path.read_bytes()), "switches": ["same-machine"]}
        (page,) = self.page([question], machine)
        tool = ask(str(path), command="decode", machine=machine, table=TABLE)
        self.assertEqual((page["kind"], gist(page)), ("log", gist(tool)), path)
        return page

    def test_logs(self):
        paths = sorted(LOGS.glob("*/*"))
        self.assertGreater(len(paths), 30)
        for path in paths:
            self.decode(path, "@" + path.parent.name.rpartition("-")[0])
        for pattern in "perf-*", "strace-*", "vv-*", "evlist-*", "header-*":
            for path in (LOGS.parent / "reports").glob(pattern):
                self.decode(path, "@alderlake")

    def test_errno_numbers_and_words_are_those_of_linux(self):
        log = self.tmp / "log.txt"
        attr = "perf_event_attr:\n  type 0\n  config 0x1\n  precise_ip 3\n"
        opened = "sys_perf_event_open: pid 0  cpu -1  group_fd -1  flags 0x8\n"
        for number, name in {2: "ENOENT", 22: "EINVAL", 95: "EOPNOTSUPP", 10: "error 10"}.items():
            log.write_text(f"{attr}{opened}sys_perf_event_open failed, error -{number}\n")
            self.assertEqual(self.decode(log, "@zen4")["events"][0]["call"]["errno"], name)
        for words in (
            "The sys_perf_event_open() syscall returned with 16 (Device or resource busy) for event (cycles).",  # noqa: E501
            "The sys_perf_event_open() syscall failed for event (cycles): Device or resource busy",
        ):
            log.write_text(f"$ perf record -e cycles true\nError:\n{words}\n", encoding="utf-16")
            self.assertEqual(self.decode(log, "@zen4")["diagnostics"][0]["errno"], "EBUSY")
