package org.millrace.schemas.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.JobRef;
import org.millrace.schemas.topic.Codecs;

class PlainJsonTest {
    sealed interface Figure {}

    record Circle(double radius) implements Figure {}

    record Dot() implements Figure {}

    enum Colour {
        RED,
        GREEN
    }

    record Drawing(
            long id,
            Instant at,
            @Nullable Colour colour,
            boolean framed,
            List<Figure> figures,
            SortedMap<String, Integer> counts,
            @Nullable JobRef job) {}

    private static final RecordCodec<Drawing> CODEC = new RecordCodec<>(Drawing.class, "Drawing", Map.of());

    private static JsonNode json(String text) throws JsonProcessingException {
        return new ObjectMapper().readTree(text.replace('\'', '"'));
    }

    @Test
    void writesPlainJsonAndReadsItBack() throws Exception {
        Drawing drawing = new Drawing(
                7,
                Instant.ofEpochMilli(1500),
                Colour.RED,
                true,
                List.of(new Circle(2.5), new Dot()),
                new TreeMap<>(Map.of("a", 1)),
                null);

        String text = CODEC.toJson(drawing).toString();

        assertThat(text.replace('"', '\''))
                .isEqualTo("{'id':7,'at':'1970-01-01T00:00:01.500Z','colour':'RED','framed':true,"
                        + "'figures':[{'type':'Circle','radius':2.5},{'type':'Dot'}],'counts':{'a':1},'job':null}");
        assertThat(CODEC.fromJson(json(text))).isEqualTo(drawing);
    }

    @Test
    void fillsInDefaultsAndReadsTextForms() throws Exception {
        Drawing drawing = CODEC.fromJson(
                json("{'id':1,'at':'1970-01-01T01:00:00+01:00','job':'7[2].head'}"),
                Map.of(JobRef.class, text -> JobRef.parse(text, "head"::equals)));

        assertThat(drawing)
                .isEqualTo(new Drawing(1, Instant.EPOCH, null, false, List.of(), new TreeMap<>(), new JobRef(7, "2")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            'figures':[{'type':'Circel'}]              | figures[0].type cannot be "Circel"         | Circle?
            'figures':[{'type':'Dot'},{}]              | figures[1].type is missing                 | Circle, Dot
            'figures':[{'type':'Circle'}]              | figures[0].radius is missing               | ~~
            'figures':[{'type':'Circle','radios':1}]   | figures[0].radios is not a member of Circle | radius?
            'figures':[null]                           | figures[0] must be an object, not null     | ~~
            'colour':'GREN'                            | colour cannot be "GREN"                    | GREEN?
            'counts':{'a':1.5}                         | counts.a must be a 32-bit whole number, not 1.5 | ~~
            'framed':'yes'                             | framed must be true or false, not "yes"    | ~~
            """)
    void namesThePlaceOfAFault(String member, String message, String advice) throws Exception {
        JsonNode input = json("{'id':1,'at':'2030-01-01T00:00:00Z'," + member + "}");

        assertThatThrownBy(() -> CODEC.fromJson(input)).isInstanceOfSatisfying(PbsException.class, fault -> {
            assertThat(fault.getMessage()).isEqualTo("Invalid request: " + message);
            assertThat(fault.advice()).endsWith(advice);
        });
    }

    @Test
    void describesItselfInJsonSchema() {
        JsonSchemas schemas = new JsonSchemas("#/$defs/");

        assertThat(schemas.of(CODEC).path("$ref").asText()).isEqualTo("#/$defs/millrace.Drawing");
        JsonNode drawing = schemas.definitions().path("millrace.Drawing");
        assertThat(drawing.path("required")).extracting(JsonNode::asText).containsExactly("id", "at");
        assertThat(drawing.at("/properties/figures/items/anyOf/1/properties/type/enum/0")
                        .asText())
                .isEqualTo("Dot");
    }

    @Test
    void everyUnionInTheLogCanBeToldApartByItsTypeMember() {
        Codecs.all().values().forEach(codec -> requireDistinctTags(codec.schema()));
    }

    private static void requireDistinctTags(Schema schema) {
        switch (schema.getType()) {
            case RECORD -> schema.getFields().forEach(field -> requireDistinctTags(field.schema()));
            case ARRAY -> requireDistinctTags(schema.getElementType());
            case MAP -> requireDistinctTags(schema.getValueType());
            case UNION -> {
                List<Schema> records = schema.getTypes().stream()
                        .filter(branch -> branch.getType() == Schema.Type.RECORD)
                        .toList();
                assertThat(records).extracting(Schema::getName).doesNotHaveDuplicates();
                if (records.size() > 1) {
                    assertThat(records).noneMatch(record -> record.getField("type") != null);
                }
                schema.getTypes().forEach(PlainJsonTest::requireDistinctTags);
            }
            default -> {}
        }
    }
}
