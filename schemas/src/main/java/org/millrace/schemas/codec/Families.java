package org.millrace.schemas.codec;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Sealed interfaces, seen as lists of records. */
public final class Families {
    private Families() {}

    /** Every record under these sealed interfaces, by name. */
    public static List<Class<?>> members(List<Class<?>> families) {
        return families.stream()
                .flatMap(type -> type.isRecord()
                        ? Stream.<Class<?>>of(type)
                        : members(List.of(type.getPermittedSubclasses())).stream())
                .distinct()
                .sorted(Comparator.comparing(Class::getName))
                .toList();
    }
}
