package org.millrace.model.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.request.Place.Arrangement;
import org.millrace.model.request.Place.Sharing;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;

/** Resource lists are written with blanks between the resources. */
class RequestsTest {
    static final ResourceCatalog SITE = new ResourceCatalog(List.of(
            new ResourceDef("bigmem", ValueType.BOOLEAN, "h", false),
            new ResourceDef("rack", ValueType.STRING, "h", false),
            new ResourceDef("seats", ValueType.LONG, "q", false),
            new ResourceDef("share", ValueType.FLOAT, "nh", false),
            new ResourceDef("tilt", ValueType.LONG, "", false)));

    @Test
    void chunksHoldCanonicalValuesInWrittenOrderThenDefaults() {
        Request request = build("select=2:mem=4GB:bigmem=y+rack='a:b'", "", "ncpus=2");

        assertThat(request.chunks())
                .containsExactly(
                        new Chunk(
                                2, List.of(new Term("mem", "4gb"), new Term("bigmem", "True"), new Term("ncpus", "2"))),
                        new Chunk(1, List.of(new Term("rack", "a:b"), new Term("ncpus", "2"))));
        assertThat(request.resources())
                .isEqualTo(list("select=2:mem=4GB:bigmem=y+rack='a:b' mem=8gb ncpus=6 nodect=3 place=free"));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            select=1:mem=1gb+2:mem=512mb | mem=2048mb
            select=3:share=0.25 seats=2 tilt=-4 | share=0.75 seats=2 tilt=-4
            select=10000 | nodect=10000
            select=2 rack=left | select=2:rack=left
            ncpus=2 place=excl | select=1:ncpus=2 place=excl
            nodes=2 | select=2:ncpus=1 nodes=2 place=scatter
            nodes=2:ppn=2#excl | place=scatter:excl
            nodes=1:bigmem+bigmem:ppn=2 | select=1:ncpus=1:bigmem=True+1:ncpus=2:bigmem=True:mpiprocs=2
            nodes=2:ppn=2:cpp=3 | select=2:ncpus=6:mpiprocs=2
            nodes=2:ppn=4 ncpus=8 | select=2:ncpus=4:mpiprocs=4
            nodes=2 ncpus=8 ngpus=2 | select=2:ncpus=4:ngpus=1
            nodes=3 mem=1gb | select=3:ncpus=1:mem=349526kb mem=1gb
            procs=4 mem=2gb | select=4:ncpus=1:mpiprocs=1:mem=512mb
            """)
    void showsTotalsAndChunks(String asked, String shown) {
        assertThat(build(asked).resources()).containsAllEntriesOf(list(shown));
    }

    @ParameterizedTest(name = "{0} with {1} and {2}")
    @CsvSource(delimiter = '|', textBlock = """
            '' | '' | '' | select=1:ncpus=1
            '' | ncpus=1 mem=1gb walltime=60 | '' | select=1:mem=1gb:ncpus=1 walltime=00:01:00
            select=2:ncpus=1 | ncpus=1 | mem=256mb | select=2:ncpus=1 mem=512mb
            walltime=120 | select=2:ncpus=2 place=scatter walltime=60 | '' | ncpus=4 place=scatter walltime=00:02:00
            ncpus=3 | select=2:ncpus=2 | '' | select=1:ncpus=3
            select=2 | nodes=4 | '' | nodect=2 place=free
            select=1 | deleted=1 | deleted=1 | ncpus=1
            """)
    void defaultsFillOnlyWhatWasNotAsked(String asked, String resources, String chunk, String shown) {
        Request request = build(asked, resources, chunk);

        assertThat(request.resources()).containsAllEntriesOf(list(shown));
        assertThat(request.asked().keySet()).isEqualTo(list(asked).keySet());
    }

    @Test
    void placeKeepsTheArrangementThatTheChunksImply() {
        assertThat(build("select=2 place=group=rack:VSCATTER:exclhost").place())
                .isEqualTo(new Place(Arrangement.VSCATTER, Sharing.EXCLHOST, "rack"));
        assertThat(build("select=2 place=shared").place()).isEqualTo(new Place(Arrangement.FREE, Sharing.SHARED, null));
        assertThat(build("nodes=2 place=excl").place()).isEqualTo(new Place(Arrangement.SCATTER, Sharing.EXCL, null));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select=0:ncpus=1 | BAD_VALUE | at least 1
            select=10001 | BAD_VALUE | at most 10000
            select=6000+6000 | BAD_VALUE | at most 10000
            nodes=99999999999999999999 | BAD_VALUE | at most 10000
            procs=10001 | BAD_VALUE | at most 10000
            select=10000:mem=4000pb | BAD_VALUE | too large
            select=2:ncpus=999999999999999999 | BAD_VALUE | too large
            select=1: | BAD_VALUE | RESOURCE=VALUE
            select=1+ | BAD_VALUE | expected a chunk
            select=1:rack='open | BAD_VALUE | never closed
            select=1:bigmem=sometimes | BAD_VALUE | true or false
            select=1:share=-1 | BAD_VALUE | share
            select=1:ncpus=1:ncpus=2 | DUPLICATE_RESOURCE | ncpus
            select=1:seats=1 | INVALID_IN_SELECT | job-wide
            select=1:ppn=4 | UNKNOWN_RESOURCE | write ncpus
            select=1:ncpus=1 ncpus=2 | INVALID_BESIDE_SELECT | keep only one
            nodes=1 procs=2 | NODES_WITH_SELECT | nodes and procs
            nodes=1#excl place=pack | NODES_WITH_SELECT | shared
            nodes=1:ppn=0 | BAD_VALUE | ppn
            nodes=1:rack | BAD_VALUE | not a boolean
            nodes=2:ppn=4 ncpus=4 | BAD_VALUE | split evenly
            nodes=2 ngpus=3 | BAD_VALUE | split evenly
            nodect=2 | READ_ONLY | select=2
            place=anywhere | BAD_VALUE | scatter
            place=excl:shared | BAD_VALUE | both excl and shared
            nice=5 | UNKNOWN_RESOURCE | resource nice; leave it out
            place=group=rock | BAD_VALUE | did you mean rack?
            place=group=ncpus | BAD_VALUE | labels nodes
            """)
    void refusesWithAdvice(String asked, PbsError error, String advice) {
        PbsException refusal = catchThrowableOfType(PbsException.class, () -> build(asked));

        assertThat(refusal.error()).isEqualTo(error);
        assertThat(refusal.advice()).contains(advice);
    }

    @ParameterizedTest(name = "{0} then {1}")
    @CsvSource(delimiter = '|', textBlock = """
            select=2 walltime=60 | walltime= | select=2
            nodes=2:ppn=2 mem=1gb walltime=60 | select=3 | select=3 walltime=00:01:00
            ncpus=2 mem=1gb | select=2:ncpus=2 | select=2:ncpus=2
            select=2 place=scatter | nodes=3 | nodes=3 place=scatter
            ncpus=2 mem=1gb | nodes=1:ppn=4 | nodes=1:ppn=4 mem=1gb
            ncpus=2 mem=1gb | ncpus=4 | ncpus=4 mem=1gb
            select=1:ncpus=2:mem=1gb | mem=2gb ngpus=1 | select=1:ncpus=2:mem=2gb ngpus=1
            select=mem=1gb | mem= | select=1
            select=2:ncpus=2:host=n1 | host= | select=2:ncpus=2
            select=2 | select= | ''
            """)
    void aChangeStartsFromWhatWasAsked(String old, String changes, String asked) {
        assertThat(Requests.alter(build(old), list(changes))).isEqualTo(list(asked));
    }

    private static Request build(String asked) {
        return Requests.build(list(asked), RequestDefaults.initial(), SITE);
    }

    private static Request build(String asked, String resources, String chunk) {
        return Requests.build(list(asked), new RequestDefaults(list(resources), list(chunk)), SITE);
    }

    private static SortedMap<String, String> list(String text) {
        SortedMap<String, String> resources = new TreeMap<>();
        Arrays.stream(text.split(" ", -1))
                .filter(resource -> !resource.isEmpty())
                .map(resource -> resource.split("=", 2))
                .forEach(pair -> resources.put(pair[0], pair[1]));
        return resources;
    }
}
