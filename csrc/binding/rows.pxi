BLANK_FIELD = c.BLANK_FIELD
LABEL_ALIGNMENT = c.LABEL_ALIGNMENT


cdef const int64_t *values_in(bytes packed, Py_ssize_t count, int64_t limit) except NULL:
    """With a limit, each must be from 0 to just below it."""
    cdef const int64_t *values = <const int64_t *><const char *>packed
    cdef bint sound = len(packed) == count * <Py_ssize_t>sizeof(int64_t)
    cdef Py_ssize_t i
    for i in range(count if sound and limit else 0):
        sound &= 0 <= values[i] < limit
    if not sound:
        raise ValueError("a column has too few values, or one that has no label")
    return values


cdef size_t read_column(c.Column *column, tuple fields, Py_ssize_t groups, Py_ssize_t rows) except 0:
    """Returns the room that a field needs."""
    cdef bytes values, labels, lengths
    values, by_row, by_group, column.decimals, labels, lengths = fields
    cdef Py_ssize_t count = len(lengths) // sizeof(int64_t), across = groups if by_group else 1
    column.width = len(labels) // count if count else 0
    if not 0 <= column.decimals <= c.MAX_DECIMALS or column.width % c.LABEL_ALIGNMENT:
        raise ValueError("a column has too many decimals, or labels that are not aligned")
    column.values = values_in(values, (rows if by_row else 1) * across, count)
    column.group_stride, column.row_stride = bool(by_group), across * bool(by_row)
    column.lengths = values_in(lengths, count, column.width + 1)
    column.labels = <const char *>labels if count else NULL
    return column.width + 1 if count else c.MAX_NUMBER_FIELD


def format_rows(tuple columns, Py_ssize_t groups, Py_ssize_t rows):
    cdef int count = len(columns)
    cdef size_t size = 0
    cdef char *start
    if min(count, groups, rows) < 1:
        return memoryview(b"")
    cdef c.Column *read = <c.Column *>PyMem_Malloc(count * sizeof(c.Column))
    if not read:
        raise MemoryError()
    try:
        for i, fields in enumerate(columns):
            size += read_column(&read[i], fields, groups, rows) * groups * rows
        text = PyByteArray_FromStringAndSize(NULL, size)
        start = PyByteArray_AsString(text)
        with nogil:
            size = c.format_rows(read, count, groups, rows, start)
    finally:
        PyMem_Free(read)
    return memoryview(text)[:size]
