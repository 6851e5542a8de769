cdef extern from "Python.h":
    object PyType_GenericAlloc(PyTypeObject*, Py_ssize_t)


@cython.final
cdef class Records:
    """Makes instances of a frozen dataclass with slots, several times as fast as its own `__init__`."""

    cdef type kind
    cdef tuple fields

    def __init__(self, type kind not None):
        self.kind = kind
        self.fields = tuple(kind.__dataclass_fields__)

    def __call__(self, *values):
        return self.of(values)

    def many(self, *columns):
        """One for each row of these iterables, up to the end of the shortest."""
        return [self.of(values) for values in zip(*columns)]

    cdef object of(self, tuple values):
        """Every field's value, in order."""
        cdef Py_ssize_t i, count = len(self.fields)
        if len(values) != count:
            raise TypeError(f"{self.kind.__name__} has {count} fields")
        record = PyType_GenericAlloc(<PyTypeObject*>self.kind, 0)
        for i in range(count):
            PyObject_GenericSetAttr(record, self.fields[i], values[i])
        return record
