package org.millrace.model.request;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.millrace.model.error.PbsException;

class RequestPropertiesTest {
    private static final List<String> NAMES =
            List.of("select", "nodes", "procs", "place", "ncpus", "mem", "rack", "share", "walltime");
    private static final List<String> PIECES = List.of(
            "1",
            "2",
            "0",
            "999999999999999999",
            ":",
            ":",
            "+",
            "=",
            "#",
            "'",
            "\"",
            " ",
            "-",
            ".",
            "gb",
            "ncpus=",
            "mem=",
            "ppn=",
            "cpp=",
            "gpus=",
            "rack=",
            "share=",
            "bigmem",
            "excl",
            "group=");

    @Provide
    Arbitrary<Map<String, String>> jumbles() {
        Arbitrary<String> value =
                Arbitraries.of(PIECES).list().ofMinSize(1).ofMaxSize(5).map(pieces -> String.join("", pieces));
        return Arbitraries.maps(Arbitraries.of(NAMES), value).ofMaxSize(2);
    }

    @Provide
    Arbitrary<List<WrittenChunk>> selects() {
        return Combinators.combine(
                        Arbitraries.integers().between(1, 500),
                        Arbitraries.integers().between(0, 64),
                        Arbitraries.strings().withChars("ab:+=,' ").ofMaxLength(6))
                .as((count, cpus, rack) ->
                        WrittenChunk.of(count).with("ncpus", cpus.toString()).with("rack", "r" + rack))
                .list()
                .ofMinSize(1)
                .ofMaxSize(6);
    }

    @Property(seed = "21", tries = 300)
    void aPrintedSelectIsReadBackAndAddedUp(@ForAll("selects") List<WrittenChunk> chunks) {
        String select = WrittenChunk.printSelect(chunks);
        int cpus = chunks.stream()
                .mapToInt(chunk ->
                        chunk.count() * Integer.parseInt(chunk.value("ncpus").orElseThrow()))
                .sum();

        assertThat(WrittenChunk.parseSelect(select)).isEqualTo(chunks);
        assertThat(build(Map.of("select", select)).orElseThrow().resources())
                .containsEntry("select", select)
                .containsEntry("ncpus", Integer.toString(cpus));
    }

    @Property(seed = "22", tries = 5000)
    void whatIsAcceptedMeansTheSameWhenBuiltAgain(@ForAll("jumbles") Map<String, String> asked) {
        build(asked).ifPresent(request -> {
            assertThat(build(request.asked())).contains(request);
            assertThat(build(Map.of("select", request.resources().getOrDefault("select", "")))
                            .map(Request::chunks))
                    .contains(request.chunks());
            assertThat(request.consumed(RequestsTest.SITE).values()).allMatch(amount -> amount >= 0);
        });
    }

    @Property(seed = "23", tries = 2000)
    void anyChangeGivesARequestOrARefusal(
            @ForAll("selects") List<WrittenChunk> chunks, @ForAll("jumbles") Map<String, String> changes) {
        Request old = build(Map.of("select", WrittenChunk.printSelect(chunks))).orElseThrow();

        unlessRefused(() -> Requests.alter(old, new TreeMap<>(changes)))
                .flatMap(RequestPropertiesTest::build)
                .ifPresent(request -> assertThat(request.chunks()).isNotEmpty());
    }

    @Example
    void longRunsOfAnyPieceNeitherHangNorOverflowTheStack() {
        for (String name : List.of("select", "nodes", "place", "mem")) {
            for (String piece : PIECES) {
                assertThat(build(Map.of(name, "+" + piece.repeat(20_000)))).isEmpty();
            }
        }
        assertThat(build(Map.of("nodes", "1+".repeat(9_999) + "1" + "#bigmem".repeat(20_000))))
                .isEmpty();
    }

    private static Optional<Request> build(Map<String, String> asked) {
        return unlessRefused(() -> Requests.build(new TreeMap<>(asked), RequestDefaults.initial(), RequestsTest.SITE));
    }

    private static <T> Optional<T> unlessRefused(Supplier<T> attempt) {
        try {
            return Optional.of(attempt.get());
        } catch (PbsException refusal) {
            assertThat(refusal.advice()).isNotEmpty();
            return Optional.empty();
        }
    }
}
