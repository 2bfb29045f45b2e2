#include "runtime/processes.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

void adopt_orphans(void) { prctl(PR_SET_CHILD_SUBREAPER, 1); }

/* The number that a scanf() format finds after the last `mark` in a short file, or else NaN. */
static double read_number(const char *path, const char *mark, const char *format) {
  char text[512];
  double number = NAN;
  FILE *file = fopen(path, "re");
  text[file ? fread(text, 1, sizeof text - 1, file) : 0] = '\0';
  if (file)
    fclose(file);
  const char *start = text;
  for (const char *found = text; mark && (found = strstr(found, mark));)
    start = found += strlen(mark);
  return sscanf(start, format, &number) == 1 ? number : NAN;
}

static double read_about(pid_t process, const char *name, const char *mark, const char *format) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/%s", process, name);
  return read_number(path, mark, format);
}

typedef struct {
  pid_t id, parent;
} Process;
typedef VEC(Process) Processes;

/* Empty if this process has no child, which spares most callers the walk through /proc. */
static Processes list_processes(void) {
  Processes all = {0};
  if (waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT))
    return all;
  DIR *folder = opendir("/proc");
  for (const struct dirent *entry; folder && (entry = readdir(folder));)
    if (*entry->d_name >= '1' && *entry->d_name <= '9')
      VEC_PUSH(all, (Process){(pid_t)strtol(entry->d_name, NULL, 10), 0});
  if (folder)
    closedir(folder);
  VEC_EACH (process, all)
    process->parent = (pid_t)fmax(read_about(process->id, "stat", ")", " %*c %lf"), 0);
  return all;
}

ProcessIds list_children(void) {
  ProcessIds children = {0};
  Processes all = list_processes();
  VEC_EACH (process, all)
    if (process->parent == getpid())
      VEC_PUSH(children, process->id);
  VEC_FREE(all);
  return children;
}

void end_children(ProcessIds spared) {
  for (bool ended = true; ended;) {
    ProcessIds children = list_children();
    ended = false;
    VEC_EACH (child, children) {
      bool is_spared = false;
      VEC_EACH (other, spared)
        is_spared |= *other == *child;
      if (!is_spared && !kill(*child, SIGKILL)) {
        TEMP_FAILURE_RETRY(waitpid(*child, NULL, 0));
        ended = true;
      }
    }
    VEC_FREE(children);
  }
}

static double resident_memory(pid_t process) {
  return fmax(read_about(process, "statm", NULL, "%*s %lf"), 0) * (double)sysconf(_SC_PAGESIZE);
}

/* A page that n processes share counts as 1/n of a page for each. */
static double proportional_memory(pid_t process) {
  return fmax(read_about(process, "smaps_rollup", "\nPss:", "%lf"), 0) * 1024;
}

static double total_below(const Processes *all, pid_t top, double (*measure)(pid_t)) {
  double total = measure(top);
  VEC_EACH (process, *all)
    if (process->parent == top)
      total += total_below(all, process->id, measure);
  return total;
}

double own_memory(void) { return resident_memory(getpid()); }

/* Forks share most of their pages. The figure that allows for that is slow to get, and is never
 * the greater one, so it matters only past the limit. */
double family_memory(double limit) {
  Processes all = list_processes();
  double total = total_below(&all, getpid(), resident_memory);
  if (total > limit && all.count)
    total = total_below(&all, getpid(), proportional_memory);
  VEC_FREE(all);
  return total;
}

/* A group is held to the limits of all above it. Inside a container, only the top may be there. */
static double group_limit(const char *root, char *group, bool unified) {
  double limit = INFINITY;
  for (char *end = strchrnul(group, '\n'); end; end = strrchr(group, '/')) {
    char path[2 * PATH_MAX];
    *end = '\0';
    snprintf(path, sizeof path, "%s/sys/fs/cgroup%s%s/memory.%s", root, unified ? "" : "/memory",
             group, unified ? "max" : "limit_in_bytes");
    limit = fmin(limit, read_number(path, NULL, "%lf"));
  }
  return limit;
}

double available_memory(const char *root) {
  static const char UNIFIED[] = "0::", SEPARATE[] = ":memory:";
  double limit = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
  char line[PATH_MAX];
  snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
  FILE *groups = fopen(line, "re");
  while (groups && fgets(line, sizeof line, groups))
    if (!strncmp(line, UNIFIED, strlen(UNIFIED)))
      limit = fmin(limit, group_limit(root, line + strlen(UNIFIED), true));
    else if (strstr(line, SEPARATE))
      limit = fmin(limit, group_limit(root, strstr(line, SEPARATE) + strlen(SEPARATE), false));
  if (groups)
    fclose(groups);
  return limit;
}
