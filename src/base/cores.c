#include "base/cores.h"

#include "base/util.h"
#include "ocr.h"

#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A file's first or second number. Not positive for "max", "-1" or no such file. */
static long long read_number(const char *folder, const char *name, bool second)
{
    char path[2 * PATH_MAX], text[64], *rest;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    long long number = fgets(text, sizeof text, file) ? strtoll(text, &rest, 10) : 0;
    fclose(file);
    return second && number > 0 ? strtoll(rest, NULL, 10) : number;
}

static int folder_cores(const char *folder, bool unified)
{
    long long quota = read_number(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", false);
    long long period =
        quota > 0 ? read_number(folder, unified ? "cpu.max" : "cpu.cfs_period_us", unified) : 0;
    return period > 0 ? (int)OCR_MIN((quota - 1) / period + 1, INT_MAX) : INT_MAX;
}

/* A container may see its own group at the top of the mount, and nothing at its path. */
static int group_cores(const char *mount, char *group, bool unified)
{
    int cores = INT_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        char folder[PATH_MAX];
        *end = '\0';
        snprintf(folder, sizeof folder, "%s%s%s", mount, unified ? "" : "/cpu", group);
        int here = folder_cores(folder, unified);
        cores = OCR_MIN(cores, here);
    }
    return cores;
}

/* Each line is "ID:CONTROLLERS:PATH". Version 2, the unified hierarchy, names no controllers. */
int ocr_cgroup_cores(const char *membership, const char *mount)
{
    int cores = INT_MAX;
    FILE *file = fopen(membership, "re");
    for (char line[PATH_MAX]; file && fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
        bool unified = group && !*controllers, has_cpu = unified;
        while (group && controllers && !has_cpu)
            has_cpu = strcmp(strsep(&controllers, ","), "cpu") == 0;
        int here = has_cpu ? group_cores(mount, group, unified) : INT_MAX;
        cores = OCR_MIN(cores, here);
    }
    if (file)
        fclose(file);
    return cores;
}

int ocr_usable_cores(void)
{
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                    ? CPU_COUNT(&allowed)
                    : (int)sysconf(_SC_NPROCESSORS_ONLN);
    int quota = ocr_cgroup_cores("/proc/self/cgroup", "/sys/fs/cgroup");
    return OCR_CLAMP(OCR_MIN(cores, quota), 1, OCR_MAX_THREADS);
}
