/*
 * What the library calls of Linux and emscripten lacks. Every source file of the page starts with
 * this. The page never asks about a live machine, so linux.c makes each call fail.
 */
#ifndef PPE_WEB_LINUX_H
#define PPE_WEB_LINUX_H

#ifdef __EMSCRIPTEN__
#define SYS_capget 0
#define SYS_openat2 0
#define SYS_perf_event_open 0
#endif

long syscall(long number, ...);

#endif
