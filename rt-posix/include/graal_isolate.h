/* The isolate of a shared library built by rimage. A function that gives an int gives 0 on success. */
#ifndef GRAAL_ISOLATE_H
#define GRAAL_ISOLATE_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct graal_isolate graal_isolate_t;
typedef struct graal_isolatethread graal_isolatethread_t;
/* There are no parameters: pass NULL. */
typedef struct graal_create_isolate_params graal_create_isolate_params_t;

/* Starts the isolate and attaches the calling thread. It succeeds only once in a process. Any argument may be NULL. */
int graal_create_isolate(graal_create_isolate_params_t *params, graal_isolate_t **isolate, graal_isolatethread_t **thread);

/* Attaches the calling thread, unless it is attached. */
int graal_attach_thread(graal_isolate_t *isolate, graal_isolatethread_t **thread);

/* NULL unless the calling thread is attached. */
graal_isolatethread_t *graal_get_current_thread(graal_isolate_t *isolate);

graal_isolate_t *graal_get_isolate(graal_isolatethread_t *thread);

/* The thread is the calling one, and runs no Java code beneath this call. A thread also detaches by ending. */
int graal_detach_thread(graal_isolatethread_t *thread);

/* Both interrupt the threads that Java started, wait for those that are no daemons, and detach the calling one. */
int graal_tear_down_isolate(graal_isolatethread_t *thread);
int graal_detach_all_threads_and_tear_down_isolate(graal_isolatethread_t *thread);

#ifdef __cplusplus
}
#endif
#endif
