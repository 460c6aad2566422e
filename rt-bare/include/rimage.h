/* How firmware runs the Java program in a static library built by `rimage build --emit staticlib`.
 *
 * The caller has turned on the floating-point unit and the MMU, and has mapped the library and the memory below as
 * normal cacheable memory. The library uses x18 as an ordinary register, and runs on the calling core alone.
 */
#ifndef RIMAGE_H
#define RIMAGE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RIMAGE_OUTPUT 1
#define RIMAGE_ERROR 2
#define RIMAGE_NO_INPUT_YET (-1)
#define RIMAGE_END_OF_INPUT (-2)
#define RIMAGE_FOREVER UINT64_MAX

/* The functions are called on Java's stacks, and may use 16 KiB there. So may an interrupt handler, up to 4 KiB. */
struct rimage_platform {
    /* For the heap, stacks and all else. It may hold anything, and is the caller's again when the run has ended. */
    void *memory;
    size_t memory_size;
    /* Writes all the bytes of System.out or System.err. */
    void (*write)(int stream, const uint8_t *bytes, size_t count);
    /* A clock that never goes back. */
    uint64_t (*nanoseconds)(void);

    /* The rest may be zero. */

    /* What to add to that clock to get the nanoseconds since 1970. */
    int64_t epoch_offset;
    /* The next byte of System.in, RIMAGE_NO_INPUT_YET or RIMAGE_END_OF_INPUT, without waiting. */
    int (*read)(void);
    /* No Java thread has work before the clock reaches the deadline. It may return at any time. */
    void (*idle)(uint64_t deadline);
    /* Fills the bytes for SecureRandom and gives 0, or gives -1. */
    int (*entropy)(uint8_t *bytes, size_t count);
};

/* Runs the program, and gives its exit code. As for a process, argv[0] is a name, and options such as -Xmx1m may
 * precede the arguments of main. Each call starts afresh from the state that the build left. One made during another
 * gives -1, as does one that lacks the first four members of the platform. */
int rimage_run(const struct rimage_platform *platform, int argc, const char *const *argv);

/* Ends the running Java thread's time slice. Call it every few milliseconds from a timer's interrupt handler, on the
 * same core; it may use any register that a C function may. Without it, a thread runs until it blocks or yields. */
void rimage_tick(void);

#ifdef __cplusplus
}
#endif

#endif
