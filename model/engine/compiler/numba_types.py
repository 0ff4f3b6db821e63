"""Tells Numba what a world, its columns and the parts are, so that it can compile plain classes.

A world is a pointer to a frame on the stack, which holds the addresses of its blocks and its
scalars. A part is that pointer and an agent's index. Everything is inlined into one loop, so the
frame ends up in registers.
"""

import inspect
import operator
from collections.abc import Mapping, Sequence
from types import FunctionType
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.cpu import CPUContext
from numba.core.errors import TypingError
from numba.core.imputils import lower_constant
from numba.core.typing import Signature
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_getattr,
    infer_global,
)
from numba.extending import (
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

from ....agents.parts import Array, Field, Note, Notes
from ..state.layout import Slot

BYTES, INT = ir.IntType(8).as_pointer(), ir.IntType(64)


class WorldType(types.Type):
    """`unit` is the compilation that it belongs to; see unit.py."""

    def __init__(self, unit: Any) -> None:
        self.unit = unit
        super().__init__(f"world{id(unit)}")

    @property
    def key(self) -> Any:
        return self.unit


class ColumnType(types.Type):
    def __init__(self, world: WorldType, column: str) -> None:
        self.world, self.column = world, column
        super().__init__(f"{column} of {world}")

    @property
    def key(self) -> Any:
        return self.world, self.column


class View(types.Type):
    """An instance of a part."""

    def __init__(self, world: WorldType, part: Any) -> None:
        self.world, self.part = world, part
        super().__init__(part.__name__)

    @property
    def key(self) -> Any:
        return self.world, self.part


class Class(types.Dummy):
    def __init__(self, world: WorldType, part: Any) -> None:
        self.world, self.part = world, part
        super().__init__(f"class {part.__name__}")

    @property
    def key(self) -> Any:
        return self.world, self.part


class Function(types.Callable):
    """A plain function, compiled when it is first called. With `this`, it is a bound method."""

    def __init__(self, world: WorldType, function: FunctionType, this: View | None = None) -> None:
        self.world, self.function, self.this = world, function, this
        super().__init__(f"function {function.__qualname__}")

    @property
    def key(self) -> Any:
        return self.world, self.function, self.this

    def get_call_type(self, context: object, args: Sequence, kws: Mapping) -> Any:
        args = (self.this, *args) if self.this else args
        signature = self.world.unit.signature(self.function, args, dict(kws))
        return signature.as_method() if self.this else signature

    def get_call_signatures(self) -> Any:
        return [], True

    def get_impl_key(self, signature: Signature) -> Any:
        return self.world, self.function, signature.args


for _type in (WorldType, ColumnType, Class):
    register_model(_type)(models.OpaqueModel)


@register_model(View)
class _ViewModel(models.StructModel):
    def __init__(self, manager: Any, view: View) -> None:
        super().__init__(manager, view, [("world", view.world), ("index", types.int64)])


@register_model(Function)
def _function_model(manager: Any, function: Function) -> Any:
    return manager[function.this] if function.this else models.OpaqueModel(manager, function)


@lower_constant(Function)
def _function_constant(
    context: CPUContext, builder: ir.IRBuilder, kind: Function, value: Any
) -> ir.Value:
    return context.get_dummy_value()


def number_type(dtype: np.dtype) -> Any:
    """Every whole number reads as a signed one, as in Python."""
    return {"b": types.boolean, "f": types.float64}.get(dtype.kind, types.int64)


def keep_apart(access: ir.Value, region: str) -> None:
    """Tell the optimiser that this load or store touches no memory of another region."""
    if not region:
        return
    module = access.module
    kind = module.add_metadata([region, module.add_metadata(["world"]), INT(0)])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, INT(0)]))


def _region_of(column: str, slot: Slot) -> str:
    """Some memory goes by two names. `words` overlap many columns, so they have no region."""
    shared = {"sums": "arrays", "tables": "arrays", "neighbor_list": "partner_list 0"}
    return "" if column == "words" else shared.get(slot.block, f"{slot.block} {slot.offset}")


class Frame:
    """Emits the instructions that reach into one world."""

    def __init__(
        self, context: CPUContext, builder: ir.IRBuilder, world: WorldType, pointer: ir.Value
    ) -> None:
        self.context, self.builder, self.unit = context, builder, world.unit
        self.pointer = pointer

    def place(self, name: str) -> ir.Value:
        """Of a block's address, or a scalar."""
        byte = self.builder.gep(self.pointer, [INT(8 * self.unit.places[name])], inbounds=True)
        kind = INT if name in self.unit.layout.scalars else BYTES
        return self.builder.bitcast(byte, kind.as_pointer())

    def address(self, slot: Slot, index: ir.Value) -> ir.Value:
        builder = self.builder
        offset = builder.add(builder.mul(index, INT(slot.stride)), INT(slot.offset))
        byte = builder.gep(builder.load(self.place(slot.block)), [offset], inbounds=True)
        stored = self.context.get_data_type(from_dtype(slot.dtype.base))
        return builder.bitcast(byte, stored.as_pointer())

    def scalar(self, name: str) -> ir.Value:
        known = self.unit.known.get(name)
        return self.builder.load(self.place(name)) if known is None else INT(known)

    def load(self, column: str, index: ir.Value) -> ir.Value:
        builder, slot = self.builder, self.unit.slots[column]
        if column in self.unit.lists:
            values, module = self.unit.lists[column], builder.module
            constant = ir.Constant(ir.ArrayType(INT, len(values)), values)
            numbers = cgutils.global_constant(module, module.get_unique_name("list"), constant)
            return builder.load(builder.gep(numbers, [INT(0), index], inbounds=True))
        if column in self.unit.known:
            start, step = self.unit.known[column]
            return builder.add(INT(start), builder.mul(index, INT(step)))
        kind, stored = from_dtype(slot.dtype), builder.load(self.address(slot, index))
        keep_apart(stored, _region_of(column, slot))
        value = self.context.data_model_manager[kind].from_data(builder, stored)
        return self.context.cast(builder, value, kind, number_type(slot.dtype))

    def store(self, column: str, index: ir.Value, value: Any, kind: Any) -> None:
        slot = self.unit.slots[column]
        stored = from_dtype(slot.dtype)
        value = self.context.cast(self.builder, value, kind, stored)
        data = self.context.data_model_manager[stored].as_data(self.builder, value)
        keep_apart(self.builder.store(data, self.address(slot, index)), _region_of(column, slot))

    def table(self, table: Array, index: ir.Value) -> ir.Value:
        """An agent's table as an array, which owns no memory."""
        builder, layout = self.builder, self.unit.layout
        sides = table.shape(self.load("actions", index), self.load("partner_actions", index))
        shape = [INT(side) if isinstance(side, int) else side for side in sides]
        strides = [INT(stride) for stride in np.empty(layout.shapes[table.key]).strides]
        if table.by_state:
            rows = Slot(
                "tables", 8 * layout.tables[table.key], 8 * layout.row_width, np.dtype("f8")
            )
            data = self.address(rows, self.load("first_row", index))
            shape, strides = [self.load("states", index), *shape], [INT(rows.stride), *strides]
        else:
            data = self.address(self.unit.slots[table.key], index)
        array = self.context.make_array(_table_type(table))(self.context, builder)
        self.context.populate_array(
            array, data=data, shape=shape, strides=strides, itemsize=8, meminfo=None
        )
        return array._getvalue()


def _table_type(table: Array) -> Any:
    return types.Array(types.float64, len(table.sides), "A")


# Attributes


def member_of(owner: View | Class, name: str) -> Any:
    if name in owner.part.declarations:
        return owner.part.declarations[name]
    try:
        member = inspect.getattr_static(owner.part, name)
    except AttributeError:
        kind = "declare it in the class, as in Memory(0)" if hasattr(owner.part, "choose") else ""
        fault = f"{owner.part.__name__} has no attribute {name}"
        raise TypingError(f"{fault}: {kind}" if kind else fault) from None
    if advice := advice_on_constant(name, member):
        raise TypingError(advice)
    return member


def advice_on_constant(name: str, value: object) -> str | None:
    """For a value from outside a function that could change, which compiled code cannot follow."""
    if not isinstance(value, list | dict | set):
        return None
    return f"{name} is a {type(value).__name__}: use a tuple, or declare a Table if it is to change"


@infer_getattr
class _WorldAttributes(AttributeTemplate):
    key = WorldType

    def generic_resolve(self, world: WorldType, name: str) -> Any:  # type: ignore[override]
        if name in world.unit.constants:
            return world.unit.type_of(world.unit.constants[name])
        if name in world.unit.slots:
            return ColumnType(world, name)
        return types.int64 if name in world.unit.layout.scalars else None


@infer_getattr
class _ClassAttributes(AttributeTemplate):
    key = Class

    def generic_resolve(self, owner: Class, name: str) -> Any:  # type: ignore[override]
        member_of(owner, name)
        return owner.world.unit.type_of(getattr(owner.part, name))


@infer_getattr
class _ViewAttributes(AttributeTemplate):
    key = View

    def generic_resolve(self, view: View, name: str) -> Any:  # type: ignore[override]
        if name in ("world", "index"):
            return view.world if name == "world" else types.int64
        member, unit = member_of(view, name), view.world.unit
        if isinstance(member, Note | Notes):
            unit.use_note(name)
        if isinstance(member, Array):
            return _table_type(member)
        if isinstance(member, Field):
            return number_type(unit.slots[member.key].dtype)
        if isinstance(member, property):
            return unit.signature(member.fget, [view], {}).return_type
        if isinstance(member, FunctionType):
            return Function(view.world, member, view)
        return unit.type_of(getattr(view.part, name))


def _constant(context: CPUContext, builder: ir.IRBuilder, unit: Any, value: Any) -> ir.Value:
    kind = unit.type_of(value)
    if isinstance(kind, Class | Function):
        return context.get_dummy_value()
    return context.get_constant_generic(builder, kind, value)


@lower_getattr_generic(WorldType)
def _get_of_world(
    context: CPUContext, builder: ir.IRBuilder, world: WorldType, pointer: ir.Value, name: str
) -> ir.Value:
    if name in world.unit.constants:
        return _constant(context, builder, world.unit, world.unit.constants[name])
    if name in world.unit.layout.scalars:
        return Frame(context, builder, world, pointer).scalar(name)
    return pointer


@lower_setattr_generic(WorldType)
def _set_of_world(
    context: CPUContext, builder: ir.IRBuilder, signature: Signature, args: list, name: str
) -> None:
    builder.store(args[1], Frame(context, builder, signature.args[0], args[0]).place(name))


@lower_getattr_generic(Class)
def _get_of_class(
    context: CPUContext, builder: ir.IRBuilder, owner: Class, _: object, name: str
) -> ir.Value:
    return _constant(context, builder, owner.world.unit, getattr(owner.part, name))


@lower_getattr_generic(View)
def _get_of_view(
    context: CPUContext, builder: ir.IRBuilder, view: View, value: Any, name: str
) -> ir.Value:
    pointer, index = cgutils.unpack_tuple(builder, value, 2)
    if name in ("world", "index"):
        return pointer if name == "world" else index
    member, frame = member_of(view, name), Frame(context, builder, view.world, pointer)
    if isinstance(member, Array):
        return frame.table(member, index)
    if isinstance(member, Field):
        return frame.load(member.key, index)
    if isinstance(member, property):
        signature = frame.unit.signature(member.fget, [view], {})
        return context.get_function(frame.unit.type_of(member.fget), signature)(builder, [value])
    if isinstance(member, FunctionType):
        return value
    return _constant(context, builder, frame.unit, getattr(view.part, name))


@lower_setattr_generic(View)
def _set_of_view(
    context: CPUContext, builder: ir.IRBuilder, signature: Signature, args: list, name: str
) -> None:
    (view, kind), (pointer, index) = signature.args, cgutils.unpack_tuple(builder, args[0], 2)
    frame = Frame(context, builder, view.world, pointer)
    frame.store(member_of(view, name).written_key, index, args[1], kind)


# Elements of columns. The engine keeps their indices in range.


@infer_global(operator.getitem)
class _GetElement(AbstractTemplate):
    def generic(self, args: Sequence, kws: Mapping) -> Any:
        if isinstance(column := args[0], ColumnType):
            return number_type(column.world.unit.slots[column.column].dtype)(column, types.int64)
        return None


@infer_global(operator.setitem)
class _SetElement(AbstractTemplate):
    def generic(self, args: Sequence, kws: Mapping) -> Any:
        if isinstance(args[0], ColumnType):
            return types.none(args[0], types.int64, types.unliteral(args[2]))
        return None


@lower_builtin(operator.getitem, ColumnType, types.Integer)
def _get_element(
    context: CPUContext, builder: ir.IRBuilder, signature: Signature, args: list
) -> ir.Value:
    column = signature.args[0]
    return Frame(context, builder, column.world, args[0]).load(column.column, args[1])


@lower_builtin(operator.setitem, ColumnType, types.Integer, types.Any)
def _set_element(
    context: CPUContext, builder: ir.IRBuilder, signature: Signature, args: list
) -> ir.Value:
    column, _, kind = signature.args
    Frame(context, builder, column.world, args[0]).store(column.column, args[1], args[2], kind)
    return context.get_dummy_value()
