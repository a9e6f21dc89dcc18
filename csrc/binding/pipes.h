/* The system calls of wire.pxi. A pipe is a file descriptor, and one below zero is passed over.
 *
 * `pipe_read` and `pipe_write` return the bytes moved, 0 if an unblocked pipe would have to wait,
 * or PIPE_CLOSED. `pipes_wait` returns when one of its pipes may be ready, or after `seconds`.
 * Unlike Python's mmap, `map_file` keeps no descriptor, by which a bot could shorten the file. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { PIPE_CLOSED = -1 };

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#define NOGDI
#include <io.h>
#include <windows.h>

static inline double monotonic_seconds(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}

static inline void yield_core(void) { SwitchToThread(); }

static inline HANDLE handle_of(int pipe) { return (HANDLE)_get_osfhandle(pipe); }

static inline void pipe_unblock(int pipe) {
    SetNamedPipeHandleState(handle_of(pipe), &(DWORD){PIPE_NOWAIT}, NULL, NULL);
}

static inline ptrdiff_t pipe_read(int pipe, char *data, size_t size) {
    DWORD done;
    if (ReadFile(handle_of(pipe), data, (DWORD)size, &done, NULL))
        return done;
    return GetLastError() == ERROR_NO_DATA ? 0 : PIPE_CLOSED;
}

static inline ptrdiff_t pipe_write(int pipe, const char *data, size_t size) {
    /* An unblocked pipe takes nothing of a write that is larger than its free room. */
    enum { PIECE = 512 };
    size_t sent = 0;
    for (DWORD done = 1; done && sent < size; sent += done)
        if (!WriteFile(handle_of(pipe), data + sent, (DWORD)min(size - sent, PIECE), &done, NULL))
            return PIPE_CLOSED;
    return (ptrdiff_t)sent;
}

static inline bool is_readable(int pipe) {
    DWORD size;
    return pipe >= 0 && (!PeekNamedPipe(handle_of(pipe), NULL, 0, NULL, &size, NULL) || size);
}

/* Sleep would take 15 ms. */
static inline void pause_briefly(void) {
    const LARGE_INTEGER half_a_millisecond = {.QuadPart = -5000};
    HANDLE timer =
        CreateWaitableTimerExW(NULL, NULL, CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    SetWaitableTimer(timer, &half_a_millisecond, 0, NULL, NULL, FALSE);
    WaitForSingleObject(timer, INFINITE);
    CloseHandle(timer);
}

/* Windows cannot wait for an anonymous pipe. So this spins for a quick bot, and then looks between
 * pauses. Nothing tells whether a pipe has room, so a writer tries again after each pause. */
static inline void pipes_wait(int readable, int other_readable, int writable, double seconds) {
    double began = monotonic_seconds(), waited = 0;
    while (!is_readable(readable) && !is_readable(other_readable) && waited < seconds) {
        if (waited < 1e-3) {
            yield_core();
        } else {
            pause_briefly();
            if (writable >= 0)
                return;
        }
        waited = monotonic_seconds() - began;
    }
}

static inline void *map_file(int file, size_t size) {
    HANDLE mapping = CreateFileMappingW(handle_of(file), NULL, PAGE_READWRITE, 0, 0, NULL);
    void *memory = MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, size);
    CloseHandle(mapping);
    return memory;
}

static inline void unmap_file(void *memory, size_t size) { UnmapViewOfFile(memory); }

#else
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static inline double monotonic_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static inline void yield_core(void) { sched_yield(); }

static inline void pipe_unblock(int pipe) { fcntl(pipe, F_SETFL, O_NONBLOCK); }

static inline ptrdiff_t bytes_moved(ssize_t result) {
    if (result > 0)
        return result;
    return result && (errno == EAGAIN || errno == EINTR) ? 0 : PIPE_CLOSED;
}

static inline ptrdiff_t pipe_read(int pipe, char *data, size_t size) {
    return bytes_moved(read(pipe, data, size));
}

static inline ptrdiff_t pipe_write(int pipe, const char *data, size_t size) {
    return bytes_moved(write(pipe, data, size));
}

static inline void pipes_wait(int readable, int other_readable, int writable, double seconds) {
    struct pollfd pipes[] = {
        {readable, POLLIN, 0}, {other_readable, POLLIN, 0}, {writable, POLLOUT, 0}};
    poll(pipes, 3, (int)(1000 * seconds + 0.999));
}

static inline void *map_file(int file, size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static inline void unmap_file(void *memory, size_t size) { munmap(memory, size); }
#endif
