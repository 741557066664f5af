package org.millrace.model.status;

import java.util.List;
import java.util.Optional;

/** An object's name and the attributes that the caller may see, in the order that PBS shows them. */
public record Status(String name, List<Attribute> attributes) {
    public Optional<String> get(String attribute) {
        for (Attribute candidate : attributes) {
            if (candidate.name().equals(attribute)) {
                return Optional.of(candidate.value());
            }
        }
        return Optional.empty();
    }
}
