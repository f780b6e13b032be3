// llvm_spirv_rs._native: the C library's calls, in Python's stable ABI. llvm_spirv_rs/_native.pyi has their types.
//
// Newer headers make Py_RETURN_NONE and the formats with `#` mean what Python 3.10 lacks, so neither is used.
#define Py_LIMITED_API 0x030A0000
#include <Python.h>
#include <llvm_spirv_rs.h>
#include <stdbool.h>

static const char CAPSULE_NAME[] = "llvm_spirv_rs._native.translator";

static void free_translator(PyObject *capsule) {
  llvm_spirv_rs_translator_free(PyCapsule_GetPointer(capsule, CAPSULE_NAME));
}

static bool borrow_flags(PyObject *tuple, const char **flags) {
  for (Py_ssize_t i = 0; i < PyTuple_Size(tuple); i++)
    if (!PyArg_Parse(PyTuple_GetItem(tuple, i), "y", &flags[i])) return false;
  return true;
}

static PyObject *translator(PyObject *Py_UNUSED(module), PyObject *arguments) {
  unsigned direction;
  PyObject *tuple, *capsule = NULL;
  if (!PyArg_ParseTuple(arguments, "IO!", &direction, &PyTuple_Type, &tuple)) return NULL;
  size_t count = PyTuple_Size(tuple);
  const char **flags = PyMem_New(const char *, count);
  if (!flags) return PyErr_NoMemory();

  if (borrow_flags(tuple, flags)) {
    llvm_spirv_rs_translator *made = llvm_spirv_rs_translator_new(direction, flags, count);
    capsule = PyCapsule_New(made, CAPSULE_NAME, free_translator);
    if (!capsule) llvm_spirv_rs_translator_free(made);
  }
  PyMem_Free(flags);
  return capsule;
}

// Only tuples and bytes are taken, since no other thread can change or free those while the GIL is released.
static bool borrow_inputs(PyObject *contents, PyObject *names, llvm_spirv_rs_input *inputs) {
  for (Py_ssize_t i = 0; i < PyTuple_Size(contents); i++) {
    char *bytes;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(PyTuple_GetItem(contents, i), &bytes, &size) < 0) return false;
    inputs[i] = (llvm_spirv_rs_input){.bytes = bytes, .size = size};
    PyObject *name = PyTuple_GetItem(names, i);
    if (!name || (name != Py_None && !PyArg_Parse(name, "y", &inputs[i].name))) return false;
  }
  return true;
}

static PyObject *position_or_none(int64_t position) {
  return position < 0 ? Py_NewRef(Py_None) : PyLong_FromLongLong(position);
}

static PyObject *diagnostic_or_none(const llvm_spirv_rs_diagnostic *diagnostic) {
  if (!diagnostic) return Py_NewRef(Py_None);
  return Py_BuildValue("Is{sz sz sz sz sz sz sN sN}", diagnostic->kind, diagnostic->message,
                       "cause", diagnostic->cause,
                       "help", diagnostic->help,
                       "input", diagnostic->input,
                       "function", diagnostic->function,
                       "instruction", diagnostic->instruction,
                       "source", diagnostic->source,
                       "line", position_or_none(diagnostic->line),
                       "word", position_or_none(diagnostic->word));
}

static PyObject *warnings_of(const llvm_spirv_rs_result *result) {
  PyObject *warnings = PyList_New(result->warning_count);
  for (size_t i = 0; warnings && i < result->warning_count; i++) {
    PyObject *warning = diagnostic_or_none(result->warnings[i]);
    if (!warning || PyList_SetItem(warnings, i, warning) < 0) Py_CLEAR(warnings);
  }
  return warnings;
}

static PyObject *outcome_of(const llvm_spirv_rs_result *result) {
  PyObject *output = PyBytes_FromStringAndSize((const char *)result->bytes, result->size);
  PyObject *error = output ? diagnostic_or_none(result->error) : NULL;
  PyObject *warnings = error ? warnings_of(result) : NULL;
  return Py_BuildValue("NNN", output, error, warnings);
}

static PyObject *translate(PyObject *Py_UNUSED(module), PyObject *arguments) {
  PyObject *capsule, *contents, *names, *outcome = NULL;
  if (!PyArg_ParseTuple(arguments, "OO!O!", &capsule, &PyTuple_Type, &contents, &PyTuple_Type, &names)) return NULL;
  const llvm_spirv_rs_translator *chosen = PyCapsule_GetPointer(capsule, CAPSULE_NAME);
  if (!chosen) return NULL;
  size_t count = PyTuple_Size(contents);
  llvm_spirv_rs_input *inputs = PyMem_New(llvm_spirv_rs_input, count);
  if (!inputs) return PyErr_NoMemory();

  if (borrow_inputs(contents, names, inputs)) {
    PyThreadState *state = PyEval_SaveThread();
    llvm_spirv_rs_result *result = llvm_spirv_rs_translate(chosen, inputs, count);
    PyEval_RestoreThread(state);
    outcome = outcome_of(result);
    llvm_spirv_rs_result_free(result);
  }
  PyMem_Free(inputs);
  return outcome;
}

static int add_constants(PyObject *module) {
#define CONSTANT(name) {#name, LLVM_SPIRV_RS_##name}
  const struct {
    const char *name;
    long value;
  } constants[] = {
      CONSTANT(TO_SPIRV),      CONSTANT(TO_LLVM),        CONSTANT(TO_PTX),      CONSTANT(TO_REPORT),
      CONSTANT(INVALID_INPUT), CONSTANT(INVALID_OPTION), CONSTANT(UNSUPPORTED), CONSTANT(NEEDS_EXTENSION),
      CONSTANT(NEEDS_VERSION), CONSTANT(LIMIT),          CONSTANT(TOOLKIT),     CONSTANT(INTERNAL),
      {"LLVM_VERSION", llvm_spirv_rs_llvm_version()},
  };
  for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
    if (PyModule_AddIntConstant(module, constants[i].name, constants[i].value) < 0) return -1;
  return PyModule_AddStringConstant(module, "VERSION", llvm_spirv_rs_version());
}

static PyMethodDef functions[] = {
    {"translator", translator, METH_VARARGS, "translator(direction, flags, /)\n--\n\nParses the flags."},
    {"translate", translate, METH_VARARGS,
     "translate(translator, contents, names, /)\n--\n\nGives the output, the error and the warnings."},
    {0},
};

static PyModuleDef_Slot slots[] = {{Py_mod_exec, add_constants}, {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "llvm_spirv_rs._native", .m_methods = functions,
                                 .m_slots = slots};

PyMODINIT_FUNC PyInit__native(void) { return PyModuleDef_Init(&definition); }
