package org.millrace.tools.pbs.status.layout;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.millrace.model.Version;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Attribute;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.Caller;

/** One JSON document for all objects. Only attributes of a numeric type become numbers. */
public final class JsonView implements View {
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
            .build();
    private static final Pattern NUMBER = Pattern.compile("-?(?:0|[1-9]\\d*)(?:\\.\\d+)?");

    private final JsonGenerator json;
    private final Set<String> arrays;

    /**
     * @param collection the key that holds the objects, such as {@code Jobs}
     * @param arrays the attributes whose items make a JSON array
     */
    public JsonView(Caller caller, String server, String collection, Set<String> arrays) {
        this.arrays = arrays;
        try {
            json = JSON.createGenerator(caller.out()).setPrettyPrinter(new Tabs());
            json.writeStartObject();
            json.writeNumberField("timestamp", caller.now().getEpochSecond());
            json.writeStringField("pbs_version", Version.PBS);
            json.writeStringField("pbs_server", server);
            json.writeObjectFieldStart(collection);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void add(Status object) {

        try {
            json.writeObjectFieldStart(object.name());
            for (Map.Entry<String, Map<String, Attribute>> member :
                    members(object).entrySet()) {
                json.writeFieldName(member.getKey());
                writeMember(member.getKey(), member.getValue());
            }
            json.writeEndObject();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void finish() {
        try (json) {
            json.writeEndObject();
            json.writeEndObject();
            json.writeRaw('\n');
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Attributes by full name, grouped by the part of it before the first dot. */
    private static Map<String, Map<String, Attribute>> members(Status object) {
        Map<String, Map<String, Attribute>> members = new LinkedHashMap<>();
        for (Attribute attribute : object.attributes()) {
            int dot = attribute.name().indexOf('.');
            String member = dot < 0 ? attribute.name() : attribute.name().substring(0, dot);
            members.computeIfAbsent(member, name -> new LinkedHashMap<>()).put(attribute.name(), attribute);
        }
        return members;
    }

    private void writeMember(String name, Map<String, Attribute> parts) throws IOException {
        Attribute whole = parts.get(name);
        if (whole != null) {
            writeValue(whole);
            return;
        }
        json.writeStartObject();
        for (Attribute part : parts.values()) {
            json.writeFieldName(part.name().substring(name.length() + 1));
            writeValue(part);
        }
        json.writeEndObject();
    }

    private void writeValue(Attribute attribute) throws IOException {
        if (arrays.contains(attribute.name())) {
            String[] items = ValueType.items(attribute.value()).toArray(String[]::new);
            json.writeArray(items, 0, items.length);
        } else if (isNumber(attribute)) {
            json.writeNumber(attribute.value());
        } else {
            json.writeString(attribute.value());
        }
    }

    private static boolean isNumber(Attribute attribute) {
        return switch (attribute.type()) {
            case LONG, FLOAT, TIMESTAMP -> NUMBER.matcher(attribute.value()).matches();
            case SIZE, DURATION, BOOLEAN, STRING, STRING_ARRAY -> false;
        };
    }

    /** PBS indents with tabs, and puts one after each colon. */
    private static final class Tabs extends DefaultPrettyPrinter {
        private static final long serialVersionUID = 1;

        Tabs() {
            indentObjectsWith(new DefaultIndenter("\t", "\n"));
        }

        @Override
        public void writeObjectFieldValueSeparator(JsonGenerator generator) throws IOException {
            generator.writeRaw(":\t");
        }
    }
}
