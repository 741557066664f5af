package org.millrace.schemas.codec;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Derives shapes from Java types, each named type once. */
final class Shapes {
    private static final String NAMESPACE = "millrace";

    private final Map<Class<?>, List<Class<?>>> openTypes;
    private final Map<Class<?>, Shape> named = new HashMap<>();

    /** @param openTypes for each interface that is not sealed, the sealed families that it stands for here */
    Shapes(Map<Class<?>, List<Class<?>>> openTypes) {
        this.openTypes = openTypes;
    }

    RecordShape root(Class<?> type, String name) {
        return new RecordShape(type, NAMESPACE, name, this::ofComponent);
    }

    private Shape ofComponent(RecordComponent component) {
        Shape shape = of(component.getGenericType());
        return component.getAnnotatedType().isAnnotationPresent(Nullable.class) ? UnionShape.orNull(shape) : shape;
    }

    private Shape of(Type type) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            if (generic.getRawType() == List.class) {
                return new ListShape(of(arguments[0]));
            }
            if (generic.getRawType() == SortedMap.class && arguments[0] == String.class) {
                return new MapShape(of(arguments[1]));
            }
        }
        if (type instanceof Class<?> plain) {
            return Optional.ofNullable(ScalarShape.BY_CLASS.get(plain)).orElseGet(() -> ofComposite(plain));
        }
        throw new IllegalArgumentException(type + " has no Avro form");
    }

    private Shape ofComposite(Class<?> type) {
        Shape shape = named.get(type);
        if (shape == null) {
            shape = derive(type);
            named.put(type, shape);
        }
        return shape;
    }

    private Shape derive(Class<?> type) {
        if (type.isEnum()) {
            return new EnumShape(type, namespace(type));
        }
        if (type.isRecord()) {
            return new RecordShape(type, namespace(type), type.getSimpleName(), this::ofComponent);
        }
        if (type.isSealed() || openTypes.containsKey(type)) {
            List<Class<?>> members = Families.members(openTypes.getOrDefault(type, List.of(type)));
            return new UnionShape(members.stream().map(this::of).toList());
        }
        throw new IllegalArgumentException(type + " has no Avro form");
    }

    /** {@code millrace.job_event} for the records in {@code JobEvent}. Moving a class to another package keeps it. */
    private static String namespace(Class<?> type) {
        Class<?> outer = type.getEnclosingClass();
        if (outer == null) {
            return NAMESPACE;
        }
        return namespace(outer) + "."
                + outer.getSimpleName().replaceAll("(?<=.)([A-Z])", "_$1").toLowerCase(Locale.ROOT);
    }
}
