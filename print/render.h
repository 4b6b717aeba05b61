/* Prints a diagnostic as a compiler would. */
#ifndef PPE_PRINT_RENDER_H
#define PPE_PRINT_RENDER_H

#include "base/report.h"

/* `text` is what the ranges refer to. */
const char *ppe_render(struct ppe_arena *arena, const char *text, const struct ppe_diag *diag,
		       struct ppe_render_options options);

#endif
