// Written against the C API, since a call through pybind11 costs as much as a small product.
#include "bindings/element.h"

#include <structmember.h>

#include "base/ct.h"
#include "bindings/elementwise.h"
#include "ring/encodings.h"
#include "ring/random_element.h"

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
PyTypeObject* native_type;
PyObject *native_name, *threads_name;

constexpr size_t kLongWords = 4096;  // from this length on, one product may use threads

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

// The array of the last single element to be freed, reused for the next result. Making and
// freeing an array takes a tenth of the time of a product at BIKE's level 1. The GIL guards this.
PyObject* spare_words;

// Takes over a reference.
void release_words(PyObject* words) {
#ifndef Py_GIL_DISABLED
  using Api = py::detail::npy_api;
  constexpr int kPlain = Api::NPY_ARRAY_OWNDATA_ | Api::NPY_ARRAY_C_CONTIGUOUS_;
  const auto& array = as_array(words);
  const char* const weak = reinterpret_cast<char*>(words) + Py_TYPE(words)->tp_weaklistoffset;
  if (Py_REFCNT(words) == 1 && array.nd == 1 && array.descr == dtype_of<Word>() &&
      (array.flags & kPlain) == kPlain && static_cast<size_t>(array.dimensions[0]) < kLongWords &&
      !*reinterpret_cast<PyObject* const*>(weak)) {
    std::swap(words, spare_words);
  }
#endif
  Py_XDECREF(words);
}

py::object result_words(const Ring& plan) {
  if (spare_words && static_cast<size_t>(as_array(spare_words).dimensions[0]) == plan.words()) {
    return py::reinterpret_steal<py::object>(std::exchange(spare_words, nullptr));
  }
  return new_array<Word>({}, plan.words());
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
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
  return nullptr;
}

py::object attribute(PyObject* object, PyObject* name) {
  PyObject* value = PyObject_GetAttr(object, name);
  if (!value) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(value);
}

const Ring& plan_of(const py::object& native) {
  // pybind11's cast would look the type up in a table first.
  auto* instance = reinterpret_cast<py::detail::instance*>(native.ptr());
  const Ring* plan = Py_IS_TYPE(native.ptr(), native_type)
                         ? instance->get_value_and_holder().value_ptr<Ring>()
                         : nullptr;
  if (!plan) throw py::type_error("expected a ring");
  return *plan;
}

// Whether this is a C-contiguous array of uint64, with the words of an element on its last axis.
bool are_words(PyObject* words, const Ring& plan) {
  if (!Py_IS_TYPE(words, py::detail::npy_api::get().PyArray_Type_)) return false;
  const auto& array = as_array(words);
  return (array.descr == dtype_of<Word>() ? array.flags & py::array::c_style
                                          : py::isinstance<Array<Word>>(words)) &&
         array.nd > 0 && static_cast<size_t>(array.dimensions[array.nd - 1]) == plan.words();
}

void require_words(PyObject* words, const Ring& plan) {
  if (!are_words(words, plan))
    throw py::type_error("expected a C-contiguous array of elements' words");
}

// The arguments are (ring, words).
py::object adopt(py::object self, PyObject* const* args, Py_ssize_t count) {
  if (count != 2) throw py::type_error("expected a ring and words");
  const py::object native = attribute(args[0], native_name);
  const Ring& plan = plan_of(native);
  require_words(args[1], plan);
  assign(as_element(self.ptr()), args[0], native.ptr(), &plan, args[1]);
  return self;
}

PyObject* wrap(PyObject* type, PyObject* const* args, Py_ssize_t count) {
  return guarded(
      [=] { return adopt(allocate(reinterpret_cast<PyTypeObject*>(type)), args, count); });
}

PyObject* restore(PyObject* self, PyObject* const* args, Py_ssize_t count) {
  return guarded([=] { return adopt(py::reinterpret_borrow<py::object>(self), args, count); });
}

// As wrap, on a copy of a user's array. None unless that is a small batch that needs no conversion.
PyObject* from_words(PyObject* type, PyObject* const* args, Py_ssize_t count) {
  return guarded([=]() -> py::object {
    if (count != 2) throw py::type_error("expected a ring and words");
    const py::object native = attribute(args[0], native_name);
    const Ring& plan = plan_of(native);
    if (!are_words(args[1], plan)) return py::none();
    const Batch a(as_array(args[1]));
    if (a.size() * plan.words() > 16 * kLongWords) return py::none();
    const py::object words =
        a.is_single() ? result_words(plan) : new_array<Word>(a.extents(), plan.words());
    std::memcpy(data_of(words.ptr()), data_of(args[1]), a.size() * plan.words() * sizeof(Word));
    if (!unused_bits_are_zero(plan, data_of(words.ptr()), a.size())) return py::none();
    py::object result = allocate(reinterpret_cast<PyTypeObject*>(type));
    assign(as_element(result.ptr()), args[0], native.ptr(), &plan, words.ptr());
    return result;
  });
}

// One uniform element. The arguments are (ring, the bytes of the seed).
PyObject* draw_one(PyObject* type, PyObject* const* args, Py_ssize_t count) {
  return guarded([=] {
    if (count != 2 || !PyBytes_Check(args[1])) throw py::type_error("expected a ring and bytes");
    const py::object native = attribute(args[0], native_name);
    const Ring& plan = plan_of(native);
    const Bytes seed{reinterpret_cast<const uint8_t*>(PyBytes_AS_STRING(args[1])),
                     static_cast<size_t>(PyBytes_GET_SIZE(args[1]))};
    const py::object words = result_words(plan);
    {
      const NativeWork work(10.0 * plan.words());
      draw_elements(plan, data_of(words.ptr()), 0, 1, {{}, false, seed});
    }
    py::object result = allocate(reinterpret_cast<PyTypeObject*>(type));
    assign(as_element(result.ptr()), args[0], native.ptr(), &plan, words.ptr());
    return result;
  });
}

// An element of the type and the ring of `model`.
py::object like(PyObject* model, py::handle words) {
  const Element& a = as_element(model);
  py::object result = allocate(Py_TYPE(model));
  assign(as_element(result.ptr()), a.ring, a.native, a.plan, words.ptr());
  return result;
}

PyObject* wrap_like(PyObject* self, PyObject* words) {
  return guarded([=] {
    require_words(words, *as_element(self).plan);
    return like(self, words);
  });
}

bool is_single(const Element& a) { return as_array(a.words).nd == 1; }
// A *plain* element is a single one that is too short for threads. It takes the fast paths.
bool is_plain(const Element& a) { return is_single(a) && a.plan->words() < kLongWords; }

// The result of one(ring, out, words) for a plain element, and otherwise of many(ring, batch,
// threads).
template <class One, class Many>
PyObject* transform(PyObject* self, One one, Many many) {
  return guarded([=] {
    const Element& a = as_element(self);
    if (!is_plain(a)) {
      const auto threads = attribute(a.ring, threads_name).template cast<size_t>();
      return like(self, many(*a.plan, Batch(as_array(a.words)), threads));
    }
    const py::object words = result_words(*a.plan);
    one(*a.plan, data_of(words.ptr()), data_of(a.words));
    return like(self, words);
  });
}

PyObject* square_of(PyObject* self, PyObject*) {
  return transform(
      self, [](const Ring& ring, Word* out, const Word* a) { batch::square(ring, out, a, 1, 1); },
      [](const Ring& ring, const Batch& a, size_t threads) {
        return elementwise::square(ring, a, 1, threads);
      });
}

// `operation` is batch::shift or batch::substitute, and k an int from 0 to r - 1.
template <auto operation>
PyObject* move_terms(PyObject* self, PyObject* argument) {
  const size_t k = PyLong_AsSize_t(argument);
  if (k >= as_element(self).plan->r()) return PyErr_Format(PyExc_ValueError, "k is out of range");
  return transform(
      self, [=](const Ring& ring, Word* out, const Word* a) { operation(ring, out, a, 1, k); },
      [=](const Ring& ring, const Batch& a, size_t threads) {
        return elementwise::move_terms<operation>(ring, a, k, threads);
      });
}

PyObject* conjugate_of(PyObject* self, PyObject*) {
  return transform(
      self, [](const Ring& ring, Word* out, const Word* a) { batch::conjugate(ring, out, a, 1); },
      elementwise::conjugate);
}

// None unless the element is plain and a unit. Callers are told whether it is one.
PyObject* inverse_of(PyObject* self, PyObject*) {
  return guarded([=]() -> py::object {
    const Element& a = as_element(self);
    if (!is_plain(a)) return py::none();
    const py::object words = result_words(*a.plan);
    const Word is_unit = [&] {
      const NativeWork work(rough_inverse_cost(*a.plan));
      return a.plan->invert(data_of(words.ptr()), data_of(a.words));
    }();
    return ct::declassified(is_unit) ? like(self, words) : py::none();
  });
}

// An int for one element, and an array for a batch.
template <auto of>
PyObject* measure_of(PyObject* self, PyObject*) {
  return guarded([=]() -> py::object {
    const Element& a = as_element(self);
    if (!is_single(a)) return elementwise::measure<of>(*a.plan, Batch(as_array(a.words)));
    int64_t value;
    of(*a.plan, &value, data_of(a.words), 1);
    return py::int_(value);
  });
}

// The words of what is combined with a plain element, if that is another of its type and r, or the
// int 0 or 1. Otherwise null.
const Word* plain_operand(PyObject* self, PyObject* other) {
  static constexpr Word kConstants[kLongWords + 1] = {1};  // 1, and from the next word on 0
  const Element& a = as_element(self);
  if (!is_plain(a)) return nullptr;
  if (Py_TYPE(self) == Py_TYPE(other)) {
    const Element& b = as_element(other);
    return is_single(b) && a.plan->r() == b.plan->r() ? data_of(b.words) : nullptr;
  }
  if (!PyLong_CheckExact(other)) return nullptr;
  int overflow;
  const long value = PyLong_AsLongAndOverflow(other, &overflow);
  return value == 0 || value == 1 ? kConstants + 1 - value : nullptr;
}

// A bool, or None unless the operands are plain.
PyObject* equals(PyObject* self, PyObject* other) {
  const Word* const b = plain_operand(self, other);
  if (!b) Py_RETURN_NONE;
  bool same;
  batch::equal(*as_element(self).plan, &same, data_of(as_element(self).words), b, 1);
  return PyBool_FromLong(same);
}

// A commutative operator: compute(ring, out, a, b), or else the method called `general`.
template <class Compute>
PyObject* operate(PyObject* left, PyObject* right, const char* general, Compute compute) {
  if (Py_TYPE(left) != Py_TYPE(right) && !PyObject_TypeCheck(left, element_type))
    std::swap(left, right);
  const Word* const b = plain_operand(left, right);
  if (!b) return PyObject_CallMethod(left, general, "(O)", right);
  return guarded([=] {
    const Element& a = as_element(left);
    const py::object words = result_words(*a.plan);
    compute(*a.plan, data_of(words.ptr()), data_of(a.words), b);
    return like(left, words);
  });
}

PyObject* multiply(PyObject* left, PyObject* right) {
  return operate(left, right, "_mul",
                 [](const Ring& ring, Word* out, const Word* a, const Word* b) {
                   const NativeWork work(ring.mul_cost());
                   ring.mul(out, a, b);
                 });
}

PyObject* add(PyObject* left, PyObject* right) {
  return operate(left, right, "_add",
                 [](const Ring& ring, Word* out, const Word* a, const Word* b) {
                   string_kernels_for(ring.backend()).add(out, a, b, ring.words());
                 });
}

PyObject* common_terms(PyObject* left, PyObject* right) {
  return operate(left, right, "_and",
                 [](const Ring& ring, Word* out, const Word* a, const Word* b) {
                   string_kernels_for(ring.backend()).both(out, a, b, ring.words());
                 });
}

void deallocate(PyObject* self) {
  PyTypeObject* type = Py_TYPE(self);
  Py_XDECREF(as_element(self).ring);
  Py_XDECREF(as_element(self).native);
  if (as_element(self).words) release_words(as_element(self).words);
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
      {"_from_words", as_method(from_words), METH_FASTCALL | METH_CLASS, nullptr},
      {"_random", as_method(draw_one), METH_FASTCALL | METH_CLASS, nullptr},
      {"_restore", as_method(restore), METH_FASTCALL, nullptr},
      {"_like", as_method(wrap_like), METH_O, nullptr},
      {"_square", as_method(square_of), METH_NOARGS, nullptr},
      {"_shift", as_method(move_terms<batch::shift>), METH_O, nullptr},
      {"_substitute", as_method(move_terms<batch::substitute>), METH_O, nullptr},
      {"_conjugate", as_method(conjugate_of), METH_NOARGS, nullptr},
      {"_inverse", as_method(inverse_of), METH_NOARGS, nullptr},
      {"_weight", as_method(measure_of<batch::weight>), METH_NOARGS, nullptr},
      {"_degree", as_method(measure_of<batch::degree>), METH_NOARGS, nullptr},
      {"_equals", as_method(equals), METH_O, nullptr},
      {},
  };
  PyType_Slot slots[] = {
      {Py_tp_dealloc, reinterpret_cast<void*>(deallocate)},
      {Py_tp_members, members},
      {Py_tp_methods, methods},
      {Py_nb_multiply, reinterpret_cast<void*>(multiply)},
      {Py_nb_add, reinterpret_cast<void*>(add)},
      {Py_nb_and, reinterpret_cast<void*>(common_terms)},
      {Py_nb_subtract, reinterpret_cast<void*>(add)},
      {},
  };
  PyType_Spec spec = {"gf2ring._core.ring.Element", sizeof(Element), 0,
                      Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION,
                      slots};
  PyObject* type = PyType_FromSpec(&spec);
  if (!type) throw py::error_already_set();
  element_type = reinterpret_cast<PyTypeObject*>(type);
  native_type = reinterpret_cast<PyTypeObject*>(py::type::of<Ring>().release().ptr());
  native_name = PyUnicode_InternFromString("_native");
  threads_name = PyUnicode_InternFromString("_threads");
  if (!native_name || !threads_name) throw py::error_already_set();
  module.attr("Element") = py::handle(type);
}

}  // namespace gf2ring::bindings
