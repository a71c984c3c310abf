/* CPU quotas, in made-up cgroup trees. */
#include "base/cores.h"
#include "check.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void put(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0, "%s", path);
}

static void expect(const char *membership, int cores)
{
    put("membership", membership);
    int found = ocr_cgroup_cores("membership", ".");
    CHECK(found == cores, "%d for %s", found, membership);
}

int main(void)
{
    static const char *const folders[] = {"slice", "slice/job", "slice/job/step", "cpu", "cpu/old"};
    static const char *const files[][2] = {
        {"slice/cpu.max", "250000 100000\n"},         {"slice/job/cpu.max", "max 100000\n"},
        {"slice/job/step/cpu.max", "50000 100000\n"}, {"cpu/cpu.cfs_quota_us", "-1\n"},
        {"cpu/old/cpu.cfs_quota_us", "200000\n"},     {"cpu/old/cpu.cfs_period_us", "100000\n"}};
    char root[] = "/tmp/ocr-cores-XXXXXX";
    if (!mkdtemp(root) || chdir(root) != 0)
        return 1;
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        mkdir(folders[i], 0700);
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        put(files[i][0], files[i][1]);

    expect("0::/\n", INT_MAX);
    expect("0::/slice/job\n", 3);
    expect("0::/slice/job/step\n", 1);
    expect("3:cpuset:/old\nnonsense\n", INT_MAX);
    expect("4:memory:/slice\n2:cpuacct,cpu:/old/gone\n0::/\n", 2);
    put("cpu.max", "400000 100000\n");
    expect("0::/the/hosts/name/for/a/container\n", 4);
    CHECK(ocr_cgroup_cores("none", ".") == INT_MAX, "no cgroups");

    unlink("cpu.max");
    unlink("membership");
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        unlink(files[i][0]);
    for (size_t i = sizeof folders / sizeof *folders; i > 0; i--)
        rmdir(folders[i - 1]);
    rmdir(root);
    return check_report("cores");
}
