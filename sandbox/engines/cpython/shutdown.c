/* sandbox/engines/cpython/shutdown.c - ends a program as python3 would.
 *
 * Py_FinalizeEx writes to every object, and so copies most of the zygote's heap: it costs more than
 * a small run. A program can notice it only through an object that acts when it is destroyed. So we
 * look through the objects made since the fork, and if none is of that kind, just exit. */
#include "sandbox/engines/cpython/cpython.h"

static PyObject *run_exit_functions, *list_new_objects, *freeze, *unfreeze, *threading_name;
static unsigned freezes; /* the first is the zygote's */

static PyObject *module_attribute(const char *module_name, const char *name)
{
    PyObject *module = PyImport_ImportModule(module_name);
    PyObject *attribute = module ? PyObject_GetAttrString(module, name) : NULL;
    Py_XDECREF(module);
    return attribute;
}

/* What a program freezes is missing from the list of new objects. */
static PyObject *freeze_and_remember(PyObject *self, PyObject *no_arguments)
{
    (void)self;
    (void)no_arguments;
    freezes++;
    return PyObject_CallNoArgs(freeze);
}

bool shutdown_install(void)
{
    static PyMethodDef method = { "freeze", freeze_and_remember, METH_NOARGS };
    PyObject *gc = PyImport_ImportModule("gc");
    return gc && (freeze = override_attribute(gc, &method)) &&
           (run_exit_functions = module_attribute("atexit", "_run_exitfuncs")) &&
           (list_new_objects = module_attribute("gc", "get_objects")) &&
           (unfreeze = module_attribute("gc", "unfreeze")) &&
           (threading_name = PyUnicode_InternFromString("threading"));
}

/* Takes `value`. A failure counts as neither true nor false. */
static bool is_exactly(PyObject *value, const PyObject *expected)
{
    bool same = value == expected;
    Py_XDECREF(value);
    PyErr_Clear();
    return same;
}

static bool file_is_inert(PyObject *file)
{
    static const char *const unbuffered[] = { "_io.FileIO", "_io.StringIO", "_io.BytesIO" };
    for (size_t i = 0; i < sizeof unbuffered / sizeof *unbuffered; i++)
        if (strcmp(Py_TYPE(file)->tp_name, unbuffered[i]) == 0)
            return true;
    return is_exactly(PyObject_GetAttrString(file, "closed"), Py_True) ||
           is_exactly(PyObject_CallMethod(file, "writable", NULL), Py_False);
}

/* Closing a generator runs code only if it is suspended inside a `try` or a `with`. */
static bool generator_is_inert(PyObject *generator)
{
    if (is_exactly(PyObject_GetAttrString(generator, "gi_suspended"), Py_False))
        return true;
    PyObject *code = PyObject_GetAttrString(generator, "gi_code");
    bool inert = code && PyBytes_GET_SIZE(((PyCodeObject *)code)->co_exceptiontable) == 0 &&
                 is_exactly(PyObject_GetAttrString(generator, "gi_yieldfrom"), Py_None);
    Py_XDECREF(code);
    PyErr_Clear();
    return inert;
}

/* Abstract classes keep weak references whose callback only tidies their caches. */
static bool callback_is_inert(PyObject *callback)
{
    return !callback || (PyCFunction_Check(callback) &&
                         strcmp(((PyCFunctionObject *)callback)->m_ml->ml_name, "_destroy") == 0);
}

static bool is_inert(PyObject *object)
{
    const PyTypeObject *type = Py_TYPE(object);
    if (PyWeakref_Check(object) && !callback_is_inert(((PyWeakReference *)object)->wr_callback))
        return false;
    if (PyType_Check(object)) /* its instances may be unknown to the collector */
        return !((PyTypeObject *)object)->tp_finalize || PyType_IS_GC((PyTypeObject *)object);
    if (!type->tp_finalize && !type->tp_del)
        return true;
    if (PyGen_CheckExact(object))
        return generator_is_inert(object);
    return (type->tp_flags & Py_TPFLAGS_IMMUTABLETYPE) && strncmp(type->tp_name, "_io.", 4) == 0 &&
           file_is_inert(object);
}

static bool teardown_would_show(void)
{
    if (freezes > 1 || !stream_is_pristine(STREAM_STDOUT) || !stream_is_pristine(STREAM_STDERR))
        return true;
    PyObject *objects = PyObject_CallNoArgs(list_new_objects);
    bool shows = !objects;
    for (Py_ssize_t i = 0; !shows && i < PyList_GET_SIZE(objects); i++)
        shows = !is_inert(PyList_GET_ITEM(objects, i));
    if (shows)
        Py_XDECREF(objects);
    PyErr_Clear();
    return shows;
}

static bool finalize(void)
{
    /* Frozen with the rest of the zygote's heap, __main__ would never be collected. */
    Py_XDECREF(PyObject_CallNoArgs(unfreeze));
    PyErr_Clear();
    return Py_FinalizeEx() == 0;
}

int shutdown_finish(int exit_code)
{
    enum {
        EXIT_FLUSH_FAILED = 120
    };
    /* Waiting for threads is left to Python too: it is rare, and dear in any case. */
    bool in_full =
        PyDict_GetItem(PyImport_GetModuleDict(), threading_name) && threads_were_started();
    if (!in_full) {
        Py_XDECREF(PyObject_CallNoArgs(run_exit_functions));
        PyErr_Clear();
    }
    if ((in_full || teardown_would_show()) && !finalize())
        exit_code = EXIT_FLUSH_FAILED;
    (void)fflush(NULL);
    if (exit_code < 0 && signal(-exit_code, SIG_DFL) != SIG_ERR)
        (void)kill(getpid(), -exit_code);
    return exit_code < 0 ? 128 - exit_code : exit_code;
}
