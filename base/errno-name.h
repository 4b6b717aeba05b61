/* The names of the errors that perf_event_open gives. */
#ifndef PPE_BASE_ERRNO_NAME_H
#define PPE_BASE_ERRNO_NAME_H

/* "EINVAL" for EINVAL, or NULL. */
const char *ppe_name_of_errno(int number);
/* The other way round; 0 for any other name. */
int ppe_errno_named(const char *name);

#endif
