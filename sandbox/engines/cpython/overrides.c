/* sandbox/engines/cpython/overrides.c - library functions that behave differently here.
 * These are courtesies, not guards: the kernel and the watchdog hold whatever a program does. */
#include "sandbox/engines/cpython/cpython.h"

static int recursion_ceiling = INT_MAX;
static PyObject *original_setrecursionlimit, *original_exit;

PyObject *override_attribute(PyObject *owner, PyMethodDef *method)
{
    PyObject *original = PyObject_GetAttrString(owner, method->ml_name);
    PyObject *module = original ? PyObject_GetAttrString(original, "__module__") : NULL;
    if (module && PyCFunction_Check(original))
        method->ml_doc = ((PyCFunctionObject *)original)->m_ml->ml_doc;
    PyObject *function = module ? PyCFunction_NewEx(method, owner, module) : NULL;
    if (!function || PyObject_SetAttrString(owner, method->ml_name, function) != 0)
        Py_CLEAR(original);
    Py_XDECREF(function);
    Py_XDECREF(module);
    return original;
}

static PyObject *set_recursion_limit(PyObject *self, PyObject *limit)
{
    (void)self;
    long wanted = PyLong_AsLong(limit);
    PyErr_Clear(); /* the original words the error */
    if (wanted > recursion_ceiling && wanted <= INT_MAX)
        return PyObject_CallFunction(original_setrecursionlimit, "i", recursion_ceiling);
    return PyObject_CallOneArg(original_setrecursionlimit, limit);
}

static PyObject *exit_at_once(PyObject *self, PyObject *args, PyObject *keywords)
{
    (void)self;
    static char *names[] = { "status", NULL };
    int status;
    if (PyArg_ParseTupleAndKeywords(args, keywords, "i", names, &status))
        output_discard_held();
    PyErr_Clear();
    return PyObject_Call(original_exit, args, keywords);
}

/* C's system() would hide the refusal in an exit status. */
static PyObject *refuse_system(PyObject *self, PyObject *args, PyObject *keywords)
{
    (void)self;
    (void)args;
    (void)keywords;
    errno = EPERM;
    return PyErr_SetFromErrno(PyExc_OSError);
}

/* `os` has already copied its functions from `posix`. */
static PyObject *override_in_os(PyMethodDef *method)
{
    PyObject *modules = PyImport_GetModuleDict();
    PyObject *posix = PyDict_GetItemString(modules, "posix");
    PyObject *os = PyDict_GetItemString(modules, "os");
    PyObject *original = posix && os ? override_attribute(posix, method) : NULL;
    PyObject *function = original ? PyObject_GetAttrString(posix, method->ml_name) : NULL;
    if (!function || PyObject_SetAttrString(os, method->ml_name, function) != 0)
        Py_CLEAR(original);
    Py_XDECREF(function);
    return original;
}

bool overrides_install(void)
{
    static PyMethodDef methods[] = {
        { "setrecursionlimit", set_recursion_limit, METH_O },
        { "_exit", (PyCFunction)(void (*)(void))exit_at_once, METH_VARARGS | METH_KEYWORDS },
        { "system", (PyCFunction)(void (*)(void))refuse_system, METH_VARARGS | METH_KEYWORDS },
    };
    PyObject *sys = PyImport_AddModule("sys");
    return sys && (original_setrecursionlimit = override_attribute(sys, &methods[0])) &&
           (original_exit = override_in_os(&methods[1])) && override_in_os(&methods[2]);
}

void overrides_activate(uint32_t ceiling)
{
    recursion_ceiling = ceiling < INT_MAX ? (int)ceiling : INT_MAX;
    if (recursion_ceiling < Py_GetRecursionLimit())
        Py_SetRecursionLimit(recursion_ceiling);
}
