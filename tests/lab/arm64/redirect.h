/*
 * From here on, the file being compiled reaches system registers through stub_read() and
 * stub_write(). The core headers come first, so that their inline functions keep the real ones.
 */
#include <asm/sysreg.h>
#include <linux/bitfield.h>
#include <linux/percpu.h>
#include <linux/perf_event.h>

static u64 stub_read(u32 reg);
static void stub_write(u32 reg, u64 value);

#undef read_sysreg_s
#undef write_sysreg_s
#define read_sysreg_s(reg) stub_read(reg)
#define write_sysreg_s(value, reg) stub_write(reg, value)

/* A counter gains this, plus the code of its event, each time that it is switched on. */
#define STUB_STEP 1000
