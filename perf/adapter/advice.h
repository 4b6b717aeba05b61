/* SPDX-License-Identifier: MIT */
/* Prints the library's warnings and notes about the strings from -e. */
#ifndef PERF_LIBPPE_ADVICE_H
#define PERF_LIBPPE_ADVICE_H

#include "libppe.h"

/* Keeps a copy of the request for the next libppe__advise_*(). Returns 0 or -ENOMEM. */
int libppe__advise_later(const struct libppe_request *request);

#endif
