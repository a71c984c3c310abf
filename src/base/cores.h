/* How many cores the process may use. ocr_usable_cores() is in ocr.h. */
#ifndef OCR_BASE_CORES_H
#define OCR_BASE_CORES_H

/* The tightest CPU quota, in cores rounded up, on the cgroups that the file `membership` lists and
 * on their ancestors, as they are mounted below `mount`. INT_MAX without one. */
int ocr_cgroup_cores(const char *membership, const char *mount);

#endif
