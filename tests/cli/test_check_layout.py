"""tools/check-layout.py, on small made-up trees."""

import subprocess

from support import ROOT, TestCase

SOUND = {
    "include/perf-parse-event.h": "PPE_API const char *ppe_version(void);\n",
    "base/a.h": '#include "perf-parse-event.h"\n',
    "base/a.c": '#include "base/a.h"\n',
    "base/b.h": "",
    "base/c.h": '#include "base/a.h"\n',
    "base/c.c": "void ppe_c(void)\n{\n\tppe_a();\n}",
    "base/b.c": '#include "base/a.h"\n#include "base/b.h"\n',
    "driver/intel/core.h": '#include "base/a.h"\n',
    "lib/version.c": '#include "base/b.h"\n\nconst char *ppe_version(void)\n{\n}\n',
    "cli/main.c": '#include "perf-parse-event.h"\n#include "cli/own.h"\n',
    "cli/own.h": "",
}


class Layout(TestCase):
    def check(self, changes):
        for name, text in (SOUND | changes).items():
            self.write(text, name)
        command = [ROOT / "tools/check-layout.py", "base", "driver", "lib"]
        done = subprocess.run(command, cwd=self.tmp, capture_output=True, text=True, check=False)
        return done.returncode, done.stderr

    def test_a_sound_tree(self):
        self.assertEqual(self.check({}), (0, ""))

    def test_each_fault(self):
        for name, text, words in (
            ("base/b.h", '#include "driver/intel/core.h"', "does not come before its own"),
            ("base/a.h", '#include "base/c.h"', "include cycle: base/"),
            ("base/a.h", '#include "c.h"', "include cycle: base/"),
            ("base/a.c", "void ppe_a(void)\n{\n\tppe_c();\n}", "call cycle: base/"),
            ("base/a.c", "\n" * 601, "has 601 lines"),
            ("lib/version.c", '#include "driver/intel/core.h"', "through its operations"),
            ("cli/own.h", '#include "base/a.h"', "only the public header"),
            ("base/a.c", "const char *ppe_version(void)\n{\n}", "belongs in lib/"),
        ):
            with self.subTest(name=name, text=text):
                status, complaint = self.check({name: text})
                self.assertEqual(status, 1)
                self.assertIn(words, complaint)
