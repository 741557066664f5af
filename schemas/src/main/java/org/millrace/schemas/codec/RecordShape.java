package org.millrace.schemas.codec;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.Encoder;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.millrace.model.request.Recurring;

/**
 * A record, whose fields are matched across versions by name. A field that a writer lacks is null, empty or false if
 * it can be; one that this release lacks is passed over.
 */
final class RecordShape implements Shape {
    private record Field(Method accessor, Shape shape) {}

    private final Class<?> type;
    private final Constructor<?> constructor;
    private final List<Field> fields = new ArrayList<>();
    private final Schema schema;
    private final @Nullable RecentEncodings recentEncodings;

    RecordShape(Class<?> type, String namespace, String name, Function<RecordComponent, Shape> shapeOf) {
        this.type = type;
        recentEncodings = type.isAnnotationPresent(Recurring.class) ? new RecentEncodings(this::writeFields) : null;
        List<Schema.Field> schemaFields = new ArrayList<>();
        for (RecordComponent component : type.getRecordComponents()) {
            Shape shape = shapeOf.apply(component);
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            fields.add(new Field(accessor, shape));
            schemaFields.add(new Schema.Field(component.getName(), shape.schema(), null, defaultFor(shape.schema())));
        }
        schema = Schema.createRecord(name, null, namespace, false, schemaFields);
        try {
            constructor = type.getDeclaredConstructor(Arrays.stream(type.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new));
            constructor.setAccessible(true);
        } catch (NoSuchMethodException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private static @Nullable Object defaultFor(Schema field) {
        return switch (field.getType()) {
            case ARRAY -> List.of();
            case MAP -> Collections.emptySortedMap();
            case BOOLEAN -> false;
            default -> field.isNullable() ? JsonProperties.NULL_VALUE : null;
        };
    }

    Class<?> type() {
        return type;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public void write(@Nullable Object value, Encoder out) throws IOException {
        if (recentEncodings == null) {
            writeFields(value, out);
        } else {
            recentEncodings.write(requireNonNull(value), out);
        }
    }

    private void writeFields(@Nullable Object value, Encoder out) throws IOException {
        try {
            for (Field field : fields) {
                field.shape().write(field.accessor().invoke(value), out);
            }
        } catch (ReflectiveOperationException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    @Override
    public Reader readerOfBranch(Schema written) {
        if (written.getType() != Schema.Type.RECORD) {
            return Shape.unreadable(written);
        }
        @Nullable Object[] defaults = new Object[fields.size()];
        for (Schema.Field field : schema.getFields()) {
            if (written.getField(field.name()) == null && !field.hasDefaultValue()) {
                return Shape.unreadable(written);
            }
            defaults[field.pos()] = absentValue(field);
        }
        int[] places = written.getFields().stream()
                .map(field -> schema.getField(field.name()))
                .mapToInt(own -> own == null ? -1 : own.pos())
                .toArray();
        Reader[] readers = written.getFields().stream()
                .map(field -> fieldReader(field, places[field.pos()]))
                .toArray(Reader[]::new);
        Reader reader = in -> {
            @Nullable Object[] values = new Object[defaults.length];
            System.arraycopy(defaults, 0, values, 0, defaults.length);
            for (int i = 0; i < places.length; i++) {
                Object value = readers[i].read(in);
                if (places[i] >= 0) {
                    values[places[i]] = value;
                }
            }
            return construct(values);
        };
        return type.isAnnotationPresent(Recurring.class) ? new RecentDecodings(reader) : reader;
    }

    private Reader fieldReader(Schema.Field written, int place) {
        if (place >= 0) {
            return fields.get(place).shape().readerOf(written.schema());
        }
        return in -> {
            GenericDatumReader.skip(written.schema(), in.avro());
            return null;
        };
    }

    private Object construct(@Nullable Object[] values) {
        try {
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException refused) {
            throw new UnreadableRecordException("not a valid " + schema.getName(), refused);
        }
    }

    @Override
    public ObjectNode toJson(@Nullable Object value) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        try {
            for (Field field : fields) {
                json.set(
                        field.accessor().getName(),
                        field.shape().toJson(field.accessor().invoke(value)));
            }
        } catch (ReflectiveOperationException impossible) {
            throw new IllegalStateException(impossible);
        }
        return json;
    }

    @Override
    public Object fromJson(JsonNode json, JsonPlace place) {
        Function<String, ?> textForm = place.textForms().get(type);
        if (textForm != null && (json.isTextual() || json.isIntegralNumber())) {
            return textForm.apply(json.asText());
        }
        if (!json.isObject()) {
            throw place.expected("an object", json);
        }
        json.fieldNames().forEachRemaining(name -> requireMember(name, place));
        @Nullable Object[] values = new Object[fields.size()];
        for (Schema.Field field : schema.getFields()) {
            JsonNode given = json.get(field.name());
            if (given == null && !field.hasDefaultValue()) {
                throw place.member(field.name()).fault("is missing");
            }
            values[field.pos()] = given == null
                    ? absentValue(field)
                    : fields.get(field.pos()).shape().fromJson(given, place.member(field.name()));
        }
        try {
            return construct(values);
        } catch (UnreadableRecordException refused) {
            throw place.fault("is not a valid " + schema.getName())
                    .advising(ExceptionUtils.getRootCauseMessage(refused));
        }
    }

    private void requireMember(String name, JsonPlace place) {
        if (schema.getField(name) == null) {
            List<String> known =
                    schema.getFields().stream().map(Schema.Field::name).toList();
            throw place.member(name)
                    .fault("is not a member of " + schema.getName())
                    .advising(JsonPlace.adviceFor(name, known));
        }
    }

    private static @Nullable Object absentValue(Schema.Field field) {
        return field.schema().isNullable() ? null : defaultFor(field.schema());
    }
}
