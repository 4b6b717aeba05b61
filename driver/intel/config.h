/* The bits of an Intel core event's config, which follow IA32_PERFEVTSELx. */
#ifndef PPE_DRIVER_INTEL_CONFIG_H
#define PPE_DRIVER_INTEL_CONFIG_H

#define PPE_INTEL_EVENT 0xffULL
#define PPE_INTEL_EVENT_AND_UMASK 0xffffULL
/* Those with edge, inv and cmask: what the driver copies from any raw event. */
#define PPE_INTEL_RAW_BITS 0xff84ffffULL
#define PPE_INTEL_ANY_THREAD (1ULL << 21)
#define PPE_INTEL_IN_TX_CP (1ULL << 33)
#define PPE_INTEL_TSX_BITS (1ULL << 32 | PPE_INTEL_IN_TX_CP)
/* edge, pc, any, inv, cmask, in_tx and in_tx_cp. */
#define PPE_INTEL_FILTER_BITS 0x3ffac0000ULL

/* Events and umasks. */
enum {
	PPE_INTEL_CYCLES = 0x003c,
	PPE_INTEL_INSTRUCTIONS = 0x00c0,
	PPE_INTEL_PRECISE_INSTRUCTIONS = 0x01c0,
	PPE_INTEL_BRANCHES = 0x00c4,
	PPE_INTEL_LOAD_LATENCY = 0x01cd,
	PPE_INTEL_MEM_LOADS_AUX = 0x8203,
	PPE_INTEL_GUEST_LBR = 0x1b00,
};

#endif
