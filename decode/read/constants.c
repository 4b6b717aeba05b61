#include "decode/read/constants.h"

#include "base/text.h"

/* A constant's value follows from its place in its list. perf leaves out the prefix of a bit. */
static const struct family {
	int field;
	enum { PLACE, BIT, ATTR_SIZE } meaning;
	const char *prefix, *names;
} families[] = {
	{ PPE_ATTR_TYPE, PLACE, "PERF_TYPE_",
	  "HARDWARE SOFTWARE TRACEPOINT HW_CACHE RAW BREAKPOINT" },
	{ PPE_ATTR_CONFIG, PLACE, "PERF_COUNT_HW_",
	  "CPU_CYCLES INSTRUCTIONS CACHE_REFERENCES CACHE_MISSES BRANCH_INSTRUCTIONS "
	  "BRANCH_MISSES BUS_CYCLES STALLED_CYCLES_FRONTEND STALLED_CYCLES_BACKEND REF_CPU_CYCLES" },
	{ PPE_ATTR_CONFIG, PLACE, "PERF_COUNT_HW_CACHE_", "L1D L1I LL DTLB ITLB BPU NODE" },
	{ PPE_ATTR_CONFIG, PLACE, "PERF_COUNT_HW_CACHE_OP_", "READ WRITE PREFETCH" },
	{ PPE_ATTR_CONFIG, PLACE, "PERF_COUNT_HW_CACHE_RESULT_", "ACCESS MISS" },
	{ PPE_ATTR_CONFIG, PLACE, "PERF_COUNT_SW_",
	  "CPU_CLOCK TASK_CLOCK PAGE_FAULTS CONTEXT_SWITCHES CPU_MIGRATIONS PAGE_FAULTS_MIN "
	  "PAGE_FAULTS_MAJ ALIGNMENT_FAULTS EMULATION_FAULTS DUMMY BPF_OUTPUT CGROUP_SWITCHES" },
	{ PPE_ATTR_BP_TYPE, PLACE, "HW_BREAKPOINT_", "EMPTY R W RW X - - INVALID" },
	{ PPE_ATTR_CONFIG2, PLACE, "HW_BREAKPOINT_LEN_", "- 1 2 3 4 5 6 7 8" },
	{ PPE_ATTR_OWN_SIZE, ATTR_SIZE, "PERF_ATTR_SIZE_VER", "0 1 2 3 4 5 6 7 8 9 10" },
	{ PPE_ATTR_CLOCKID, PLACE, "CLOCK_",
	  "REALTIME MONOTONIC PROCESS_CPUTIME_ID THREAD_CPUTIME_ID MONOTONIC_RAW REALTIME_COARSE "
	  "MONOTONIC_COARSE BOOTTIME REALTIME_ALARM BOOTTIME_ALARM SGI_CYCLE TAI" },
	{ PPE_ATTR_SAMPLE_TYPE, BIT, "PERF_SAMPLE_",
	  "IP TID TIME ADDR READ CALLCHAIN ID CPU PERIOD STREAM_ID RAW BRANCH_STACK REGS_USER "
	  "STACK_USER WEIGHT DATA_SRC IDENTIFIER TRANSACTION REGS_INTR PHYS_ADDR AUX CGROUP "
	  "DATA_PAGE_SIZE CODE_PAGE_SIZE WEIGHT_STRUCT" },
	{ PPE_ATTR_BRANCH_SAMPLE_TYPE, BIT, "PERF_SAMPLE_BRANCH_",
	  "USER KERNEL HV ANY ANY_CALL ANY_RETURN IND_CALL ABORT_TX IN_TX NO_TX COND CALL_STACK "
	  "IND_JUMP CALL NO_FLAGS NO_CYCLES TYPE_SAVE HW_INDEX PRIV_SAVE COUNTERS" },
	{ PPE_ATTR_READ_FORMAT, BIT, "PERF_FORMAT_",
	  "TOTAL_TIME_ENABLED TOTAL_TIME_RUNNING ID GROUP LOST" },
	{ PPE_FLAGS_ARGUMENT, BIT, "PERF_FLAG_", "FD_NO_GROUP FD_OUTPUT PID_CGROUP FD_CLOEXEC" },
};

/* -1 if the name is not in the list. */
static int place_in(const char *list, const char *name)
{
	for (int place = 0; *list; place++) {
		size_t length = strcspn(list, " ");

		if (!strncmp(list, name, length) && !name[length])
			return place;
		list += length + (list[length] == ' ');
	}
	return -1;
}

bool ppe_constant_named(int field, const char *word, uint64_t *value)
{
	static const uint8_t sizes[] = { 64, 72, 80, 96, 104, 112, 120, 128, 136, 144, 176 };

	for (const struct family *family = families; family < families + PPE_COUNT(families);
	     family++) {
		const char *name = family->field == field ? ppe_after(word, family->prefix) : NULL;
		int place;

		if (!name && family->field == field && family->meaning == BIT)
			name = word;
		place = name ? place_in(family->names, name) : -1;
		if (place < 0)
			continue;
		*value = family->meaning == BIT	      ? 1ULL << place :
			 family->meaning == ATTR_SIZE ? sizes[place] :
							(uint64_t)place;
		return true;
	}
	return false;
}
