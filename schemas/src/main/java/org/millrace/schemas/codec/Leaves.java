package org.millrace.schemas.codec;

import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Goes through all that a record holds, without knowing its type. */
public final class Leaves {
    private static final ClassValue<RecordComponent[]> COMPONENTS = new ClassValue<>() {
        @Override
        protected RecordComponent[] computeValue(Class<?> type) {
            RecordComponent[] components = type.getRecordComponents();
            Arrays.stream(components)
                    .forEach(component -> component.getAccessor().setAccessible(true));
            return components;
        }
    };

    private Leaves() {}

    /**
     * Shows the visitor each value that has no parts, with the name of its component or its key in a map.
     *
     * @param whole records that count as having no parts
     */
    public static void visit(Object record, Set<Class<?>> whole, BiConsumer<String, Object> visitor) {
        visit("", record, whole, visitor);
    }

    private static void visit(
            String name, @Nullable Object value, Set<Class<?>> whole, BiConsumer<String, Object> visitor) {
        if (value instanceof List<?> items) {
            items.forEach(item -> visit(name, item, whole, visitor));
        } else if (value instanceof Map<?, ?> entries) {
            entries.forEach((key, entry) -> visit(key.toString(), entry, whole, visitor));
        } else if (value instanceof Record && !whole.contains(value.getClass())) {
            for (RecordComponent component : COMPONENTS.get(value.getClass())) {
                visit(component.getName(), read(component, value), whole, visitor);
            }
        } else if (value != null) {
            visitor.accept(name, value);
        }
    }

    private static @Nullable Object read(RecordComponent component, Object record) {
        try {
            return component.getAccessor().invoke(record);
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException("cannot read " + component, failure);
        }
    }
}
