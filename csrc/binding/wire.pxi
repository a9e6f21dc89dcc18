from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec
from posix.unistd cimport read, write

cdef extern from "<poll.h>" nogil:
    enum: POLLIN
    struct pollfd:
        int fd
        short events, revents
    int poll(pollfd *fds, int count, int milliseconds)

cdef enum:
    AT_ONCE_MILLISECONDS = 1


cdef double now() noexcept:
    cdef timespec time
    clock_gettime(CLOCK_MONOTONIC, &time)
    return time.tv_sec + 1e-9 * time.tv_nsec


cdef class Wire:
    cdef int input
    cdef pollfd[2] watched
    cdef public bytes unsent, unread
    cdef public double seconds_left

    def __cinit__(self, int input, int output, int errors):
        self.input, self.unsent, self.unread = input, b"", b""
        self.watched[0], self.watched[1] = pollfd(output, POLLIN, 0), pollfd(errors, POLLIN, 0)

    def ask(self, str text not None, dict usual not None, note):
        cdef bytes data = text.encode()
        cdef const char *start = data
        cdef char[256] reply
        cdef Py_ssize_t size = len(data), sent = 0, got = 0
        cdef double asked = now(), longest = 1e-3 * AT_ONCE_MILLISECONDS
        note(text)
        if not self.unsent and not self.unread and self.seconds_left > longest:
            with nogil:
                sent = max(0, write(self.input, start, size))
                if sent == size and poll(self.watched, 2, AT_ONCE_MILLISECONDS) == 1:
                    if self.watched[0].revents == POLLIN:
                        got = max(0, read(self.watched[0].fd, reply, sizeof(reply)))
            self.seconds_left -= min(longest, now() - asked)
        line = reply[:got]
        if (meaning := usual.get(line)) is None:
            self.unsent, self.unread = self.unsent + data[sent:], self.unread + line
        else:
            note(line)
        return meaning
