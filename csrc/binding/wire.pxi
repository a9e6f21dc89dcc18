from libc.string cimport memcpy

cdef extern from "binding/pipes.h" nogil:
    enum: PIPE_CLOSED
    double monotonic_seconds()
    void yield_core()
    void pipe_unblock(int pipe)
    Py_ssize_t pipe_read(int pipe, char *data, size_t size)
    Py_ssize_t pipe_write(int pipe, const char *data, size_t size)
    void pipes_wait(int readable, int other_readable, int writable, double seconds)
    void *map_file(int file, size_t size)
    void unmap_file(void *memory, size_t size)

cdef extern from * nogil:
    bint compare_and_swap "__sync_bool_compare_and_swap" (int *place, int old, int new)

cdef enum:
    AT_ONCE_MILLISECONDS = 1
    SPIN_MICROSECONDS = 50
    LONGEST_BACKOFF = 4095  # messages
    MESSAGE_BYTES = 248
    READ_BYTES = 1 << 16

cdef enum:
    IDLE, LISTENING, FULL

# A message in shared memory costs half as much as one through a pipe, but only reaches a receiver
# that spins for it. So the sender uses the pipe unless the receiver's mailbox is LISTENING.
cdef struct Mailbox:
    int state, size
    char data[MESSAGE_BYTES]

cdef struct Shared:
    Mailbox mailboxes[2]
    unsigned hook, own_work

SHARED_BYTES = sizeof(Shared)


cdef class Wire:
    cdef int outgoing, incoming, errors, resting, backoff
    cdef Shared unshared
    cdef Shared *shared
    cdef Mailbox *inbox
    cdef Mailbox *outbox
    cdef public bytes unsent, unread
    cdef public double seconds_left
    cdef public bint pipe_used, ended

    def __cinit__(self, int outgoing, int incoming, int errors=-1, int shared=-1):
        cdef void *memory
        cdef bint is_bot = errors < 0
        self.outgoing, self.incoming, self.errors = outgoing, incoming, errors
        self.unsent, self.unread, self.shared = b"", b"", &self.unshared
        if shared >= 0:
            if not (memory := map_file(shared, sizeof(Shared))):
                raise MemoryError()
            self.shared = <Shared *>memory
        self.inbox, self.outbox = &self.shared.mailboxes[is_bot], &self.shared.mailboxes[not is_bot]
        for pipe in () if is_bot else (outgoing, incoming, errors):
            pipe_unblock(pipe)

    def __dealloc__(self):
        if self.shared != &self.unshared:
            unmap_file(self.shared, sizeof(Shared))

    @property
    def hook(self):
        return self.shared.hook

    @hook.setter
    def hook(self, unsigned number):
        self.shared.hook = number

    @property
    def own_work(self):
        return self.shared.own_work

    @own_work.setter
    def own_work(self, unsigned number):
        self.shared.own_work = number

    cdef Py_ssize_t send(self, const char *data, Py_ssize_t size) noexcept nogil:
        """Returns the bytes sent. It starts to listen first, so that no quick reply is missed."""
        if self.resting:
            self.resting -= 1
        else:
            self.inbox.state = LISTENING
        if size <= MESSAGE_BYTES and not self.pipe_used:
            memcpy(self.outbox.data, data, size)
            self.outbox.size = <int>size
            if compare_and_swap(&self.outbox.state, LISTENING, FULL):
                return size
        self.pipe_used = False
        return max(0, pipe_write(self.outgoing, data, size))

    cdef Py_ssize_t listen(self, char *message) noexcept nogil:
        """Spins for a message, and returns its size or 0. The other side may write anything.

        A program has no mailbox, so its pipe is read instead, which still saves a poll.
        """
        cdef double began = monotonic_seconds(), waited = 0
        cdef Py_ssize_t size = 0
        if self.inbox.state == IDLE:
            return 0
        while self.inbox.state == LISTENING and waited < 1e-6 * SPIN_MICROSECONDS:
            if self.shared == &self.unshared and (size := self.receive(message)):
                break
            yield_core()
            waited = monotonic_seconds() - began
        if not compare_and_swap(&self.inbox.state, LISTENING, IDLE):
            size = self.inbox.size
            size = min(max(0, size), MESSAGE_BYTES)
            memcpy(message, self.inbox.data, size)
            self.inbox.state = IDLE
        # Spinning is wasted on a slow bot, and on a busy machine each yield gives away a time slice.
        if waited < 1e-6 * SPIN_MICROSECONDS:
            self.backoff -= (self.backoff + 7) // 8
        else:
            self.resting = self.backoff
            self.backoff = min(2 * self.backoff + 1, LONGEST_BACKOFF)
        return size

    cdef Py_ssize_t receive(self, char *message) noexcept nogil:
        if self.incoming < 0:
            return 0
        return max(0, pipe_read(self.incoming, message, MESSAGE_BYTES))

    cdef bytes take(self, int *pipe):
        """Reads what a pipe holds. One that has ended is not read again."""
        cdef char[READ_BYTES] data
        cdef Py_ssize_t size = pipe_read(pipe[0], data, READ_BYTES) if pipe[0] >= 0 else 0
        if size == PIPE_CLOSED:
            pipe[0] = -1
        return data[:max(0, size)]

    def flush(self):
        cdef Py_ssize_t sent
        if self.unsent:
            sent = pipe_write(self.outgoing, self.unsent, len(self.unsent))
            self.unsent = b"" if sent == PIPE_CLOSED else self.unsent[sent:]

    def exchange(self, double seconds):
        cdef int writable = self.outgoing if self.unsent else -1
        with nogil:
            pipes_wait(self.incoming, self.errors, writable, seconds)
        self.flush()
        said = self.take(&self.incoming)
        self.ended |= self.incoming < 0
        return said, self.take(&self.errors)

    def ask(self, str text not None, dict usual not None, note):
        cdef bytes data = text.encode()
        cdef const char *start = data
        cdef char[MESSAGE_BYTES] reply
        cdef Py_ssize_t size = len(data), sent = 0, got = 0
        cdef double asked = monotonic_seconds(), longest = 1e-3 * AT_ONCE_MILLISECONDS
        note(text)
        if not self.unsent and not self.unread and self.seconds_left > longest:
            with nogil:
                sent = self.send(start, size)
                got = self.listen(reply)
                if not got and sent == size:
                    pipes_wait(self.incoming, self.errors, -1, longest)
                    got = self.receive(reply)
            self.seconds_left -= min(longest, monotonic_seconds() - asked)
        line = reply[:got]
        if (meaning := usual.get(line)) is None:
            self.unsent, self.unread = self.unsent + data[sent:], self.unread + line
        else:
            note(line)
        return meaning

    def answer(self, bytes reply not None):
        cdef const char *start = reply
        cdef char[MESSAGE_BYTES] request
        cdef Py_ssize_t size = len(reply), got
        with nogil:
            self.send(start, size)
            got = self.listen(request) or self.receive(request)
        return request[:got]
