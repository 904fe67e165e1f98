// Written against the C API, since a call through pybind11 costs as much as a small product.
#include "bindings/element.h"

#include <structmember.h>

#include "ring/ring.h"

namespace gf2ring::bindings {
namespace {

struct Element {
  PyObject base;
  PyObject* ring;    // a gf2ring.Ring
  PyObject* native;  // its _native, which keeps `plan` alive
  PyObject* words;   // a C-contiguous array of uint64
  const Ring* plan;
};

PyTypeObject* element_type;
PyObject* word_dtype;

Element& as_element(PyObject* object) { return *reinterpret_cast<Element*>(object); }
auto& as_array(PyObject* array) { return *py::detail::array_proxy(array); }
Word* data_of(PyObject* array) { return reinterpret_cast<Word*>(as_array(array).data); }

void assign(Element& element, PyObject* ring, PyObject* native, const Ring* plan, PyObject* words) {
  as_array(words).flags &= ~py::detail::npy_api::NPY_ARRAY_WRITEABLE_;
  element.plan = plan;
  Py_XSETREF(element.ring, Py_NewRef(ring));
  Py_XSETREF(element.native, Py_NewRef(native));
  Py_XSETREF(element.words, Py_NewRef(words));
}

py::object allocate(PyTypeObject* type) {
  PyObject* object = type->tp_alloc(type, 0);
  if (!object) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(object);
}

// Runs body(), which returns a py::object, as a C API function.
template <class Body>
PyObject* guarded(Body body) {
  try {
    return body().release().ptr();
  } catch (py::error_already_set& error) {
    error.restore();
  } catch (const py::builtin_exception& error) {
    error.set_error();
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  }
  return nullptr;
}

// The arguments are (ring, words).
py::object adopt(py::object self, PyObject* const* args, Py_ssize_t count) {
  if (count != 2 || !py::isinstance<Array<Word>>(args[1])) {
    throw py::type_error("expected a ring and a C-contiguous array of uint64");
  }
  const py::object native = py::handle(args[0]).attr("_native");
  const Ring* plan = native.cast<const Ring*>();
  const auto& array = as_array(args[1]);
  if (!plan || array.nd == 0 ||
      static_cast<size_t>(array.dimensions[array.nd - 1]) != plan->words()) {
    throw py::value_error("the last axis does not hold the words of an element");
  }
  assign(as_element(self.ptr()), args[0], native.ptr(), plan, args[1]);
  return self;
}

PyObject* wrap(PyObject* type, PyObject* const* args, Py_ssize_t count) {
  return guarded(
      [=] { return adopt(allocate(reinterpret_cast<PyTypeObject*>(type)), args, count); });
}

PyObject* restore(PyObject* self, PyObject* const* args, Py_ssize_t count) {
  return guarded([=] { return adopt(py::reinterpret_borrow<py::object>(self), args, count); });
}

// Whether both are single elements with one r, too short for threads to be of any use.
bool are_plain(PyObject* left, PyObject* right) {
  constexpr size_t kLongWords = 4096;
  if (Py_TYPE(left) != Py_TYPE(right)) return false;  // if equal, ours: Python called our operator
  const Element &a = as_element(left), &b = as_element(right);
  return as_array(a.words).nd == 1 && as_array(b.words).nd == 1 && a.plan->r() == b.plan->r() &&
         a.plan->words() < kLongWords;
}

// A commutative operator: compute(ring, out, a, b), or else the method called `general`.
template <class Compute>
PyObject* operate(PyObject* left, PyObject* right, const char* general, Compute compute) {
  if (!are_plain(left, right)) {
    if (!PyObject_TypeCheck(left, element_type)) std::swap(left, right);
    return PyObject_CallMethod(left, general, "(O)", right);
  }
  return guarded([=] {
    const Element &a = as_element(left), &b = as_element(right);
    const auto& numpy = py::detail::npy_api::get();
    const auto length = static_cast<Py_intptr_t>(a.plan->words());
    const auto words = py::reinterpret_steal<py::object>(numpy.PyArray_NewFromDescr_(
        numpy.PyArray_Type_, Py_NewRef(word_dtype), 1, &length, nullptr, nullptr, 0, nullptr));
    if (!words) throw py::error_already_set();
    compute(*a.plan, data_of(words.ptr()), data_of(a.words), data_of(b.words));
    py::object result = allocate(Py_TYPE(left));
    assign(as_element(result.ptr()), a.ring, a.native, a.plan, words.ptr());
    return result;
  });
}

PyObject* multiply(PyObject* left, PyObject* right) {
  return operate(left, right, "_mul", [](const Ring& ring, Word* out, Word* a, Word* b) {
    const NativeWork work(ring.mul_cost());
    ring.mul(out, a, b);
  });
}

PyObject* add(PyObject* left, PyObject* right) {
  return operate(left, right, "_add", [](const Ring& ring, Word* out, Word* a, Word* b) {
    for (size_t i = 0, words = ring.words(); i < words; ++i) out[i] = a[i] ^ b[i];
  });
}

void deallocate(PyObject* self) {
  PyTypeObject* type = Py_TYPE(self);
  Py_XDECREF(as_element(self).ring);
  Py_XDECREF(as_element(self).native);
  Py_XDECREF(as_element(self).words);
  type->tp_free(self);
  Py_DECREF(type);
}

template <class Function>
PyCFunction as_method(Function* function) {
  return reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(function));
}

}  // namespace

void define_element(py::module_& module) {
  static PyMemberDef members[] = {
      {"_ring", T_OBJECT_EX, offsetof(Element, ring), READONLY, nullptr},
      {"_native", T_OBJECT_EX, offsetof(Element, native), READONLY, nullptr},
      {"_words", T_OBJECT_EX, offsetof(Element, words), READONLY, nullptr},
      {},
  };
  static PyMethodDef methods[] = {
      {"_wrap", as_method(wrap), METH_FASTCALL | METH_CLASS, nullptr},
      {"_restore", as_method(restore), METH_FASTCALL, nullptr},
      {},
  };
  PyType_Slot slots[] = {
      {Py_tp_dealloc, reinterpret_cast<void*>(deallocate)},
      {Py_tp_members, members},
      {Py_tp_methods, methods},
      {Py_nb_multiply, reinterpret_cast<void*>(multiply)},
      {Py_nb_add, reinterpret_cast<void*>(add)},
      {Py_nb_subtract, reinterpret_cast<void*>(add)},
      {},
  };
  PyType_Spec spec = {"gf2ring._core.ring.Element", sizeof(Element), 0,
                      Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION,
                      slots};
  PyObject* type = PyType_FromSpec(&spec);
  if (!type) throw py::error_already_set();
  element_type = reinterpret_cast<PyTypeObject*>(type);
  word_dtype = py::dtype::of<Word>().release().ptr();
  module.attr("Element") = py::handle(type);
}

}  // namespace gf2ring::bindings
