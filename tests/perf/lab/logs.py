"""Record what a perf, and strace, print in a lab's machine: logs.py MODEL PERF

It writes tests/fixtures/logs/MODEL-VERSION/, which tests/cli/test_logs.py decodes.
"""

import base64
import io
import re
import sys
import tarfile
from pathlib import Path

sys.path[:0] = [str(Path(__file__).resolve().parents[2] / folder) for folder in ("perf", "lab")]

from guest import payload_of, with_libraries  # noqa: E402
from lab import ROOT, models  # noqa: E402

# The first list opens. In the second, something is wrong with each event or group.
EVENTS = {
    "alderlake": (
        "{cpu_core/r1cd,ldlat=30/p,cpu_core/r3c/u},cpu_atom/rc4/k,mem:0x1000/8:w,faults",
        "msr/tsc/u,cpu_core/r8000/,mem:0x1000/1:x,{cpu_atom/r1/,cpu_atom/r2/D},power/energy-pkg/",
    ),
    "apple-m1": (
        "{apple_icestorm_pmu/r2/H,apple_icestorm_pmu/r8c/uH},faults",
        "apple_icestorm_pmu/r2/GH,{apple_icestorm_pmu/r96/H,apple_icestorm_pmu/r97/H}",
    ),
}
SCRIPT = """
run() {{ /t/ld.so --library-path /t "$@"; }}
mkdir /tmp/out; cd /tmp/out; perf=/t/{perf}
run $perf version >../version
run $perf stat -vv -e '{refused}' true 2>stat-vv.txt
run $perf stat -vv -a -e '{{cs,faults}}' true 2>stat-vv-all-cpus.txt
run $perf record -q -N -B --synth=no -c 1000000 -e '{good}' -o perf.data true
run $perf record -q -N -B --synth=no -c 1000000 -e '{good}' -o - true | cat >pipe.data
run $perf evlist -v >evlist.txt
run $perf report --header-only >header.txt
if [ -e /t/strace ]; then
	trace="run /t/strace -e perf_event_open -f"
	$trace -v -o strace-v.txt /t/ld.so --library-path /t $perf stat -e '{refused}' true 2>../err
	$trace -qq /t/ld.so --library-path /t $perf stat -o ../counts -e '{refused}' true 2>strace.txt
fi
mv ../version .; tar -c . | gzip | base64
"""


def main(name, perf):
    (model,) = models([name])
    programs = [perf, *[Path("/usr/bin/strace")] * (model.arch == "x86")]
    good, refused = EVENTS[name]
    printed = model.run(
        SCRIPT.format(perf=perf.name, good=good, refused=refused),
        payload_of(with_libraries(model.arch, programs)),
        executable=["ld.so"],
    )
    with tarfile.open(fileobj=io.BytesIO(base64.b64decode(printed))) as archive:
        files = {Path(m.name).name: archive.extractfile(m).read() for m in archive if m.isfile()}
    version = re.search(rb"\d+\.\d+", files.pop("version"))[0].decode()
    folder = ROOT / f"tests/fixtures/logs/{name}-{version}"
    folder.mkdir(parents=True, exist_ok=True)
    for file, content in files.items():
        (folder / file).write_bytes(content)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
