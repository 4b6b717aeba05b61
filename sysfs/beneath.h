/* Opens a file without leaving a machine's directory. */
#ifndef PPE_SYSFS_BENEATH_H
#define PPE_SYSFS_BENEATH_H

/* Like openat(), but fails with EXDEV if a link or ".." would leave `root_fd`. */
int ppe_open_beneath(int root_fd, const char *path, int flags);
/* The same without openat2(), for kernels before 5.6 and sandboxes that refuse it. */
int ppe_walk_beneath(int root_fd, const char *path, int flags);

#endif
