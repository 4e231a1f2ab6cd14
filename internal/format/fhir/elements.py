"""Print elements.txt: the data type of each element of FHIR R4.

Run with fhir.resources 6.5.0, the last release whose models are R4, and pydantic 1.
A line is a type, its base, and its own elements as name:type, with ! if required.
"""

import importlib
from typing import Any

PRIMITIVES = {"bool": "boolean", "str": "string"}


def type_name(field: Any) -> str:
    kind = field.type_
    if getattr(kind, "__args__", None):
        kind = kind.__args__[0]
    name: str = getattr(kind, "__resource_type__", kind.__name__)
    if hasattr(kind, "__resource_type__"):
        return name
    return PRIMITIVES.get(name, name[0].lower() + name[1:])


def main() -> None:
    validators = importlib.import_module("fhir.resources.fhirtypesvalidators")
    for name in sorted(set(validators.MODEL_CLASSES) - {"FHIRPrimitiveExtension"}):
        model = validators.get_fhir_model_class(name)
        is_root = name in ("Element", "Resource")
        inherited = {} if is_root else model.__base__.__fields__
        words = [name, "-" if is_root else model.__base__.__name__]
        for key, field in model.__fields__.items():
            extra = field.field_info.extra
            if not extra.get("element_property") or key in inherited:
                continue
            required = field.required or extra.get("element_required") or extra.get("one_of_many_required")
            words.append(f"{field.alias}:{type_name(field)}{'!' if required else ''}")
        print(" ".join(words))


if __name__ == "__main__":
    main()
