#include "runtime/threads.h"

#include <sched.h>
#include <signal.h>

typedef struct Pool {
  VEC(pthread_t) threads;
  pthread_mutex_t lock;
  pthread_cond_t posted, finished;
  Job job; /* NULL between calls */
  void *data;
  size_t count, active, round;
  atomic_size_t next, workers;
  bool closing;
} Pool;

static void take_jobs(Pool *pool, size_t worker) {
  for (size_t index; (index = pool->next++) < pool->count;)
    pool->job(pool->data, index, worker);
}

static void *serve(void *data) {
  Pool *pool = data;
  size_t worker = ++pool->workers, served = 0;
  pthread_mutex_lock(&pool->lock);
  while (!pool->closing) {
    if (!pool->job || served == pool->round) {
      pthread_cond_wait(&pool->posted, &pool->lock);
      continue;
    }
    served = pool->round;
    pool->active++;
    pthread_mutex_unlock(&pool->lock);
    take_jobs(pool, worker);
    pthread_mutex_lock(&pool->lock);
    if (!--pool->active)
      pthread_cond_signal(&pool->finished);
  }
  pthread_mutex_unlock(&pool->lock);
  return NULL;
}

typedef struct {
  void *(*body)(void *);
  void *data;
} ThreadEntry;

static atomic_int starting_threads;

static void *enter_thread(void *data) {
  ThreadEntry entry = *(ThreadEntry *)data;
  free(data);
  starting_threads--;
  return entry.body(entry.data);
}

void threads_await_started(void) {
  while (starting_threads)
    sched_yield();
}

bool thread_start(pthread_t *thread, void *(*body)(void *), void *data) {
  ThreadEntry *entry = NEW(ThreadEntry, 1);
  *entry = (ThreadEntry){body, data};
  pthread_attr_t attributes;
  sigset_t blocked, previous;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGINT);
  sigaddset(&blocked, SIGTERM);
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  pthread_sigmask(SIG_BLOCK, &blocked, &previous);
  starting_threads++;
  bool started = !pthread_create(thread, &attributes, enter_thread, entry);
  if (!started) {
    starting_threads--;
    free(entry);
  }
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  pthread_attr_destroy(&attributes);
  return started;
}

static Pool *pool_new(Run *run) {
  Pool *pool = NEW(Pool, 1);
  pthread_mutex_init(&pool->lock, NULL);
  pthread_cond_init(&pool->posted, NULL);
  pthread_cond_init(&pool->finished, NULL);
  /* Fewer threads than asked for give the same results, later. */
  pthread_t thread;
  for (long i = 1; i < run->options.threads && thread_start(&thread, serve, pool); i++)
    VEC_PUSH(pool->threads, thread);
  return pool;
}

static bool post(Run *run, size_t count, Job job, void *data) {
  if (count < 2 || run->options.threads < 2)
    return false;
  Pool *pool = run->pool ? run->pool : (run->pool = pool_new(run));
  pthread_mutex_lock(&pool->lock);
  bool idle = !pool->job;
  if (idle) {
    pool->job = job;
    pool->data = data;
    pool->count = count;
    pool->next = 0;
    pool->round++;
    pthread_cond_broadcast(&pool->posted);
  }
  pthread_mutex_unlock(&pool->lock);
  return idle;
}

void parallel_for(Run *run, size_t count, Job job, void *data) {
  if (!post(run, count, job, data)) {
    for (size_t index = 0; index < count; index++)
      job(data, index, 0);
    return;
  }
  Pool *pool = run->pool;
  take_jobs(pool, 0);
  pthread_mutex_lock(&pool->lock);
  while (pool->active)
    pthread_cond_wait(&pool->finished, &pool->lock);
  pool->job = NULL;
  pthread_mutex_unlock(&pool->lock);
}

void pool_free(Pool *pool) {
  if (!pool)
    return;
  pthread_mutex_lock(&pool->lock);
  pool->closing = true;
  pthread_cond_broadcast(&pool->posted);
  pthread_mutex_unlock(&pool->lock);
  VEC_EACH (thread, pool->threads)
    pthread_join(*thread, NULL);
  VEC_FREE(pool->threads);
  pthread_mutex_destroy(&pool->lock);
  pthread_cond_destroy(&pool->posted);
  pthread_cond_destroy(&pool->finished);
  free(pool);
}
