package org.millrace.model.attribute;

import org.jspecify.annotations.Nullable;
import org.millrace.model.access.Role;
import org.millrace.model.attribute.AttributeDef.QueueScope;
import org.millrace.model.attribute.AttributeDef.Shape;
import org.millrace.model.attribute.AttributeDef.Until;
import org.millrace.model.resource.ValueType;

/** Builds a row of an attribute table. Unless told otherwise, everyone reads the attribute and nobody sets it. */
final class Declaration {
    private final String name;
    private final ValueType type;
    private final Shape shape;
    private @Nullable String defaultValue;
    private Role reader = Role.USER;
    private @Nullable Role setter;
    private Until until = Until.RUNNING;
    private boolean onlyWhenNamed;
    private QueueScope queues = QueueScope.ALL;
    private Allowed allowed = Allowed.ANY;

    private Declaration(String name, ValueType type, Shape shape) {
        this.name = name;
        this.type = type;
        this.shape = shape;
    }

    static Declaration text(String name) {
        return new Declaration(name, ValueType.STRING, Shape.VALUE);
    }

    static Declaration number(String name) {
        return new Declaration(name, ValueType.LONG, Shape.VALUE);
    }

    static Declaration count(String name) {
        return number(name).taking(Allowed.COUNT);
    }

    static Declaration flag(String name) {
        return new Declaration(name, ValueType.BOOLEAN, Shape.VALUE);
    }

    static Declaration duration(String name) {
        return new Declaration(name, ValueType.DURATION, Shape.VALUE);
    }

    static Declaration time(String name) {
        return new Declaration(name, ValueType.TIMESTAMP, Shape.VALUE);
    }

    static Declaration list(String name) {
        return new Declaration(name, ValueType.STRING_ARRAY, Shape.VALUE);
    }

    static Declaration resources(String name) {
        return new Declaration(name, ValueType.STRING, Shape.RESOURCES);
    }

    static Declaration limits(String name) {
        return new Declaration(name, ValueType.STRING, Shape.LIMITS);
    }

    static Declaration resourceLimits(String name) {
        return new Declaration(name, ValueType.STRING, Shape.RESOURCE_LIMITS);
    }

    static Declaration variables(String name) {
        return new Declaration(name, ValueType.STRING, Shape.VARIABLES);
    }

    static Declaration numbered(String name) {
        return new Declaration(name, ValueType.STRING, Shape.NUMBERED);
    }

    Declaration byDefault(String value) {
        defaultValue = value;
        return this;
    }

    Declaration readBy(Role role) {
        reader = role;
        return this;
    }

    Declaration setBy(Role role) {
        setter = role;
        return this;
    }

    /** A job's owner sets it. */
    Declaration setUntil(Until stage) {
        until = stage;
        return setBy(Role.USER);
    }

    Declaration onlyWhenNamed() {
        onlyWhenNamed = true;
        return this;
    }

    Declaration in(QueueScope scope) {
        queues = scope;
        return this;
    }

    Declaration taking(Allowed values) {
        allowed = values;
        return this;
    }

    AttributeDef means(String doc) {
        return new AttributeDef(
                name, type, shape, defaultValue, reader, setter, until, onlyWhenNamed, queues, allowed, doc);
    }
}
