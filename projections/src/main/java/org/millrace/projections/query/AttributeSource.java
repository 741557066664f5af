package org.millrace.projections.query;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where the values of one kind of object come from. A name is looked up once for a query, not once for each object. */
public interface AttributeSource<T> {
    @FunctionalInterface
    interface Value<T> {
        /** Null if the object lacks the attribute. */
        @Nullable
        String of(T object);
    }

    @FunctionalInterface
    interface Parts<T> {
        /** In the order of listings. */
        Map<String, String> of(T object);
    }

    Value<T> value(String attribute);

    /** For an attribute such as {@code Resource_List}. */
    Parts<T> parts(String attribute);
}
