/* The input is a table without its checksums. They are added, so that the damage gets past them. */
#include "tests/fuzz/common.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK = 1024, SIZE_FIELD = 16, ADLER_MODULUS = 65521 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	size_t blocks = (size + BLOCK - 1) / BLOCK;
	uint8_t *table = size > SIZE_FIELD + 4 ? malloc(size + 4 * blocks) : NULL;

	if (!table)
		return 0;
	memcpy(table, data, size);
	memcpy(table + SIZE_FIELD, &(uint32_t){ size }, 4);
	for (size_t block = 0; block < blocks; block++) {
		uint32_t low = 1, high = 0;

		for (size_t i = block * BLOCK; i < size && i < (block + 1) * BLOCK; i++)
			high += low += table[i];
		memcpy(table + size + 4 * block,
		       &(uint32_t){ high % ADLER_MODULUS << 16 | low % ADLER_MODULUS }, 4);
	}
	exercise(&(struct ppe_machine_options){
		.size = sizeof(struct ppe_machine_options),
		.path = size % 2 ? "tests/fixtures/sysfs-trees/icelake.txt" :
				   "tests/fixtures/sysfs-trees/qemu-biglittle-6.1",
		.events_table = as_file(table, size + 4 * blocks) });
	free(table);
	return 0;
}
