package org.millrace.projections.trace;

import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads a record without knowing its type. */
final class Components {
    private static final ClassValue<RecordComponent[]> BY_TYPE = new ClassValue<>() {
        @Override
        protected RecordComponent[] computeValue(Class<?> type) {
            return type.isRecord() ? type.getRecordComponents() : new RecordComponent[0];
        }
    };

    private Components() {}

    /** Those that are not null, by name and in order. Anything but a record has none. */
    static Map<String, Object> of(Object record) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (RecordComponent component : BY_TYPE.get(record.getClass())) {
            try {
                Object value = component.getAccessor().invoke(record);
                if (value != null) {
                    values.put(component.getName(), value);
                }
            } catch (ReflectiveOperationException failure) {
                throw new IllegalStateException("cannot read " + component, failure);
            }
        }
        return values;
    }
}
