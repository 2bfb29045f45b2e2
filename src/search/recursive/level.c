/* Every thread walks the top of the tree in the same way, and numbers the subtrees below it as
 * jobs. Each job starts from the same state, and a slice keeps an unbroken run of jobs that their
 * counted work decides, so timing changes nothing. */
#include "search/recursive/level.h"

#include "base/numbers.h"
#include "runtime/threads.h"
#include "search/recursive/repair.h"

/* One job may take this many times the work of a slice, before it is put off to a longer one. */
enum { JOB_ALLOWANCE = 8, NODE_STEPS = 10 };

typedef struct {
  size_t job;
  long work, nodes;
  long top_work; /* what it took to get to the job */
  bool cut, put_off;
  Findings findings;
} JobReport;
typedef VEC(JobReport) JobReports;

typedef struct {
  Level *level;
  long work;
  Price bound;
  atomic_size_t next_job, last_needed;
  atomic_long work_done;
  struct Worker *workers;
} Slice;

typedef struct Worker {
  Slice *slice;
  Repair *repair;
  size_t seen, claimed;
  bool in_job, reached_end, top_cut;
  long job_limit, top_work, work_in_jobs;
  JobReports reports;
} Worker;

static const size_t NO_JOB = SIZE_MAX;

static long work_of(const Repair *repair) {
  return repair->tabling.steps + NODE_STEPS * repair->nodes;
}

static void claim(Worker *worker) {
  Slice *slice = worker->slice;
  worker->claimed = slice->work_done < slice->work ? slice->next_job++ : NO_JOB;
}

bool worker_in_job(const Worker *worker) { return worker->in_job; }

bool worker_done(const Worker *worker) {
  const Slice *slice = worker->slice;
  return worker->claimed == NO_JOB ||
         worker->claimed > atomic_load_explicit(&slice->last_needed, memory_order_relaxed) ||
         (worker->in_job && work_of(worker->repair) > worker->job_limit) ||
         run_stopped(slice->level->shaping.space->task->run);
}

/* The smaller levels are exhausted, so without errors to trade nothing later is better. */
void worker_found(Worker *worker, Finding finding) {
  VEC_PUSH(VEC_LAST(worker->reports).findings, finding);
  const Level *level = worker->slice->level;
  Confusion score = finding.solution.score;
  if (!level->pays && cost_price(level->cost, 0, score.fn, score.fp) <= level->probes->floor)
    lower_atomically(&worker->slice->last_needed, worker->claimed);
}

static void run_job(Worker *worker, void (*step)(Repair *)) {
  Repair *repair = worker->repair;
  Slice *slice = worker->slice;
  long start = work_of(repair), nodes = repair->nodes;
  VEC_PUSH(worker->reports, (JobReport){worker->claimed, .top_work = start - worker->work_in_jobs});
  worker->job_limit = start + JOB_ALLOWANCE * slice->work;
  worker->in_job = true;
  repair->cut = false;
  repair->bound = slice->bound;
  if (repair_affords(repair, repair->shape.least))
    step(repair);
  worker->in_job = false;
  JobReport *report = &VEC_LAST(worker->reports);
  report->work = work_of(repair) - start;
  report->nodes = repair->nodes - nodes;
  report->cut = repair->cut;
  report->put_off = work_of(repair) > worker->job_limit;
  worker->work_in_jobs += report->work;
  slice->work_done += report->work;
  if (report->put_off)
    lower_atomically(&slice->last_needed, report->job);
}

void worker_offer_job(Worker *worker, void (*step)(Repair *)) {
  Repair *repair = worker->repair;
  if (worker->in_job) {
    step(repair);
    return;
  }
  if (worker->seen++ != worker->claimed)
    return;
  RepairMark mark = repair_mark(repair);
  bool cut = repair->cut;
  run_job(worker, step);
  repair_unwind(repair, mark);
  if (!repair->level->pays)
    repair_choose_probes(repair);
  repair->cut = cut;
  repair->bound = repair->level->bound;
  claim(worker);
}

static void walk(void *data, size_t index, size_t thread) {
  (void)thread;
  Slice *slice = data;
  Worker *worker = &slice->workers[index];
  *worker = (Worker){slice, .repair = NEW(Repair, 1)};
  claim(worker);
  repair_init(worker->repair, slice->level, worker);
  if (!worker_done(worker))
    repair_visit(worker->repair);
  worker->reached_end = !worker_done(worker);
  worker->top_cut = worker->repair->cut;
  worker->top_work = work_of(worker->repair) - worker->work_in_jobs;
  repair_free(worker->repair);
  free(worker->repair);
}

static int by_job(const void *a, const void *b) {
  size_t x = ((const JobReport *)a)->job, y = ((const JobReport *)b)->job;
  return COMPARE(x, y);
}

/* Returns the work of the jobs that count, and whether the slice stopped short. */
static bool keep_reports(Slice *slice, JobReports *reports, Findings *findings, long *work) {
  Level *level = slice->level;
  long top_work = 0;
  bool over = false;
  VEC_SORT(*reports, by_job);
  VEC_EACH (report, *reports) {
    if (!over) {
      *work += report->work;
      top_work = report->top_work;
      level->cut |= report->cut;
      level->next_job += !report->put_off;
      RUN_COUNT(level->shaping.space->task->run, programs, report->nodes);
      VEC_APPEND(*findings, report->findings.items, report->findings.count);
      report->findings.count = 0;
      over = *work >= slice->work || report->job >= slice->last_needed;
    }
    findings_free(&report->findings);
  }
  *work += over ? top_work : 0;
  return over;
}

long level_run(Level *level, long work, Price bound, Findings *findings) {
  Run *run = level->shaping.space->task->run;
  size_t threads = (size_t)run->options.threads;
  Slice slice = {level, work, bound, level->next_job, NO_JOB, 0, NEW(Worker, threads)};
  parallel_for(run, threads, walk, &slice);
  JobReports reports = {0};
  const Worker *through = NULL;
  for (Worker *worker = slice.workers; worker < slice.workers + threads; worker++) {
    VEC_APPEND(reports, worker->reports.items, worker->reports.count);
    VEC_FREE(worker->reports);
    through = worker->reached_end ? worker : through;
  }
  long done = 0;
  if (!keep_reports(&slice, &reports, findings, &done) && through && !run_stopped(run)) {
    level->finished = true;
    level->cut |= through->top_cut;
    done += through->top_work;
  }
  VEC_FREE(reports);
  free(slice.workers);
  return done;
}
