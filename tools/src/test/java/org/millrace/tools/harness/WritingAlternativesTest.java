package org.millrace.tools.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Submission;
import org.millrace.model.config.ObjectKind;

/** The ways to write alternatives, from {@code qsub} to what the job then shows. */
class WritingAlternativesTest {
    private static final CommandSite PBS = new CommandSite();
    private static final List<String> TWO_SHAPES = List.of(
            "select=1:ncpus=8,place=scatter,walltime=00:10:00", "select=2:ncpus=4,place=scatter,walltime=00:15:00");
    private static final String SCRIPT = """
            #PBS -l select=1:ncpus=8 -l walltime=600 -l software=a
            #PBS --OR -N either
            #PBS -l select=2:ncpus=4,walltime=900,software=a
            #PBS --ALL -l cput=60
            """;

    @BeforeAll
    static void defineResources() {
        PBS.site.create(ObjectKind.RESOURCE, "gen", "type=long", "flag=h");
        PBS.site.create(ObjectKind.RESOURCE, "ver", "type=string", "flag=h");
        PBS.site.create(ObjectKind.RESOURCE, "fast", "type=boolean", "flag=h");
        PBS.site.create(ObjectKind.RESOURCE, "racks", "type=string_array", "flag=h");
        PBS.site.create(ObjectKind.RESOURCE, "lic", "type=long", "flag=q");
        PBS.site.create(ObjectKind.RESOURCE, "tier", "type=string", "flag=hr");
    }

    private static List<String> listOf(String options) {
        return PBS.alternativesOf(PBS.qsub("-h " + options));
    }

    private static String submitScript(String script, String options) {
        PBS.write("job.sh", script + "true\n");
        return PBS.type(("qsub -h " + options).strip() + " job.sh");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-l select=1:ncpus=8 -l walltime=600 --OR -l select=2:ncpus=4 -N x -l walltime=900 --ALL -l place=scatter",
                "-l select=1:ncpus=8,walltime=600 --OR -l select=2:ncpus=4 --ALL -l place=scatter,walltime=900,select=3",
                "-l select=1:ncpus=8||2:ncpus=4,place=scatter -l job_wide=walltime=600||walltime=15:00",
                "-l select=( 1:ncpus=8 ) || (2:ncpus=4) -l job_wide=walltime=600+place=scatter||place=scatter+walltime=900",
                "-l place=scatter,jsonselect=[{\"select\":[{\"ncpus\":8}],\"walltime\":600},{\"select\":\"2:ncpus=4\",\"walltime\":\"15:00\"}]",
                "-l jsonselect=[[{'ncpus':8,'walltime':600,},],[[{'count':2,'ncpus':4}]]] -l place=scatter -l walltime=900",
                "-l jsonselect={'z':{'walltime':600,'c':{'ncpus':8}},'a':{'c':{'count':2,'ncpus':4},'walltime':900}} -l place=scatter"
            })
    void everyFormGivesTheSameList(String options) {
        List<String> words = new ArrayList<>(List.of("qsub", "-h"));
        words.addAll(
                List.of(options.replace(" ) || (", ")||(").replace("( ", "(").split(" ")));
        words.addAll(List.of("--", "/bin/true"));

        assertThat(PBS.alternativesOf(PBS.run(words).out().strip())).isEqualTo(TWO_SHAPES);
    }

    @Property(seed = "7", tries = 25)
    void theThreeFormsOfARequestGiveTheSameList(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> selects = new ArrayList<>();
        List<String> jobWides = new ArrayList<>();
        List<String> groups = new ArrayList<>();
        List<String> objects = new ArrayList<>();
        for (int left = 2 + random.nextInt(6); left > 0; left--) {
            List<List<Integer>> chunks = Stream.generate(
                            () -> random.ints(3, 1, 9).boxed().toList())
                    .limit(1 + random.nextInt(3))
                    .toList();
            int walltime = 1 + random.nextInt(100_000);
            String place = List.of("free", "pack", "scatter:excl").get(random.nextInt(3));
            String select = chunks.stream()
                    .map(chunk -> "%d:ncpus=%d:mem=%dgb".formatted(chunk.get(0), chunk.get(1), chunk.get(2)))
                    .collect(Collectors.joining("+"));
            String inJson = chunks.stream()
                    .map(chunk ->
                            "{'count':%d,'ncpus':%d,'mem':'%dgb'}".formatted(chunk.get(0), chunk.get(1), chunk.get(2)))
                    .collect(Collectors.joining(","));
            selects.add(random.nextBoolean() ? select : "(" + select + ")");
            jobWides.add("walltime=" + walltime + "+place=" + place);
            groups.add("-l select=" + select + " -l walltime=" + walltime + ",place=" + place);
            objects.add("{'select':[" + inJson + "],'walltime':" + walltime + ",'place':'" + place + "'}");
        }

        assertThat(listOf(String.join(" --OR ", groups) + " --ALL -l cput=5"))
                .hasSameSizeAs(groups)
                .isEqualTo(listOf("-l cput=5 -l select=" + String.join("||", selects) + " -l job_wide="
                        + String.join("||", jobWides)))
                .isEqualTo(listOf("-l cput=5 -l jsonselect=[" + String.join(",", objects) + "]"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-l select=(2:ncpus=1)",
                "-l select=2:ncpus=1 --ALL -l cput=1",
                "-l jsonselect=[{'count':2,'ncpus':1}]",
                "-l select=2:ncpus=1,job_wide=cput=1"
            })
    void oneAlternativeMakesAnOrdinaryJob(String options) {
        assertThat(PBS.show(
                        PBS.qsub("-h " + options), "Resource_List.select", "alternative_count", "Alternative_List.1"))
                .isEqualTo("2:ncpus=1 - -");
    }

    @Test
    void groupsInheritNothingAndTheCommonOneYieldsToChunks() {
        assertThat(listOf("-l select=1:mem=2gb||1:ncpus=2 -l cput=1 --OR -l lic=1 --ALL -l mem=1gb"))
                .containsExactly(
                        "select=1:mem=2gb,cput=00:00:01", "select=1:ncpus=2,cput=00:00:01,mem=1gb", "lic=1,mem=1gb");
    }

    @Test
    void aFileOfJsonIsReadByTheClient() {
        PBS.write(
                "shapes.json",
                "\ufeff[\r\n {\"select\": \"1:gen>2\"},\r\n {\"racks\": [\"a\", \"b\"], \"fast\": true}\r\n]\r\n");

        List<String> listed = listOf("-l jsonselect=@shapes.json");

        assertThat(listed).containsExactly("select=1:gen>2", "select=1:racks=\"a,b\":fast=true");
        assertThat(listOf("-l " + String.join(" --OR -l ", listed))).isEqualTo(listed);
        assertThat(PBS.refused(15014, "qsub -l jsonselect=@none -- x")).contains("cannot read none: No such file");
    }

    @Test
    void directivesNeedNoQuotes() {
        String bars = "#PBS -l select=( 1:gen >= 3 || 2:ver<\"a b\" ) + 1:ncpus=2 # either\n";
        String json = "#PBS -l jsonselect=[{\"select\": \"1:gen>2\", \"cput\": 1}, {'count': 2}] -N x\n";

        assertThat(PBS.alternativesOf(submitScript(bars, "")))
                .containsExactly("select=1:gen>=3+1:ncpus=2", "select=2:ver<\"a b\"+1:ncpus=2");
        assertThat(PBS.alternativesOf(submitScript(json, "")))
                .containsExactly("select=1:gen>2,cput=00:00:01", "select=2");
    }

    @Test
    void severalOnTheCommandLineKeepOnlyWhatTheScriptGivesToAll() {
        assertThat(PBS.alternativesOf(submitScript(SCRIPT, "-l select=3 --OR -l select=4,cput=9")))
                .containsExactly("select=3,cput=00:01:00", "select=4,cput=00:00:09");
        assertThat(PBS.alternativesOf(submitScript("#PBS -l ncpus=2,gen=1,walltime=5\n", "-l select=3||4")))
                .containsExactly("select=3,walltime=00:00:05", "select=4,walltime=00:00:05");
    }

    @Test
    void oneGroupOnTheCommandLineAltersTheScriptsList() {
        assertThat(PBS.alternativesOf(submitScript(SCRIPT, "-l walltime=1")))
                .containsExactly(
                        "select=1:ncpus=8,cput=00:01:00,software=a,walltime=00:00:01",
                        "select=2:ncpus=4,cput=00:01:00,software=a,walltime=00:00:01");
        assertThat(PBS.alternativesOf(submitScript("#PBS -l select=1||2\n", "-l job_wide=lic=1||lic=2")))
                .containsExactly("select=1,lic=1", "select=2,lic=2");
        assertThat(PBS.show(
                        submitScript(SCRIPT, "-l select=3"),
                        "Job_Name",
                        "alternative_count",
                        "Resource_List.software",
                        "Resource_List.cput",
                        "Resource_List.walltime"))
                .isEqualTo("either - a 00:01:00 -");
    }

    @Test
    void aSyntaxErrorHasAMarkUnderTheFault() {
        assertThat(PBS.refused(15014, "qsub -l select=1:ncpus=1|2:ncpus=2 -- x"))
                .isEqualTo("""
                qsub: Illegal attribute or resource value Resource_List.select
                qsub: write || between alternatives
                qsub:   1:ncpus=1|2:ncpus=2
                qsub:            ^
                """);
    }

    @Test
    void aRefusalNamesTheAlternativeAndItsLine() {
        PBS.write("job.sh", "#PBS -l select=1:mem=1gb\n#PBS --OR -l select=1:mem=lots\ntrue\n");

        assertThat(PBS.refused(15014, "qsub job.sh"))
                .contains("line 2: -l select=1:mem=lots", "in alternative 2: mem cannot be")
                .doesNotContain("line 1");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            --OR -l select=1 => 15014 => group of resources is empty
            -l select=1 --OR => 15014 => group of resources is empty
            -l select=1 --OR -N x --OR -l select=2 => 15014 => group of resources is empty
            -l select=1 --ALL => 15014 => group of resources is empty
            -l select=1 --ALL -l cput=1 --OR -l select=2 => 15014 => --ALL comes last
            -l select=1:ncpus=1|| => 15014 => expected a chunk
            -l select=1||2 -l job_wide=cput=1 => 15014 => so 2, not 1
            -l select=1 -l job_wide=cput=1||cput=2 => 15014 => so 1, not 2
            -l select=1||2 -l job_wide=cput=1||ncpus=2 => 15014 => belongs in select
            --request select=1&&cput=1 => 2 => --OR -l select=
            -l select=(1||2)+(1||2)+(1||2)+(1||2)+(1||2) => 15350 => Too many alternatives
            -l select=(1||2)+(1||2)+(1||2)+(1||2) --OR -l select=1 => 15350 => has 17 alternatives
            -l select=(((((((((1))))))))) => 15350 => 8 deep
            -l jsonselect=[{'ncpus':1] => 15014 => write it like jsonselect=[
            -l jsonselect=[{'ncpus':1}] -l select=1 => 15014 => write it like jsonselect=[
            -l jsonselect=[{'ncpus':1}] --OR -l select=1 => 15014 => write it like jsonselect=[
            -l select=1||1:nope=1 => 15035 => in alternative 2
            -l select=1||1:tier=gold => 15003 => in alternative 2
            -l select=1:ncpus>2 => 15351 => Operator not allowed for resource: ncpus
            -l select=1:lic==2 => 15351 => Operator not allowed for resource: lic
            -l select=1:walltime<1:00:00 => 15108 => job-wide
            -l select=1:software!=x => 15351 => Operator not allowed for resource: software
            -l select=1:aoe!=x => 15351 => Operator not allowed for resource: aoe
            -l select=1:fast>false => 15351 => no order
            -l select=1:racks<=a => 15351 => no order
            -l cput=1,gen>=3 => 15351 => Operator not allowed for resource: gen
            -l select=1||2,job_wide=cput>1||cput=1 => 15351 => Operator not allowed for resource: cput
            -l select=1:gen>1:gen=2 => 15116 => duplicated resource
            -l select=1:gen => 15014 => in a shell quote any < or >
            -l select=1:gen=>3 => 15014 => the comparisons are
            -l select=1:host=n1||n2 => 15014 => each side of || is a whole chunk
            -l walltime=600||900 => 15014 => put --OR between them
            -l nodes=1:ppn=8||2:ppn=4 => 15116 => put --OR between them
            -l select=1:gen>x => 15014 => whole number
            -l select=1,alt_wait=5 --OR -l select=2 => 15014 => first alternative cannot wait
            """)
    void badInputIsRefusedWithItsCause(String options, int code, String words) {
        assertThat(PBS.refused(code, "qsub " + options + " -- /bin/true")).contains(words);
    }

    @Test
    void theJavaClientHasEveryFormToo() {
        Ifl pbs = new Ifl(PBS, "client");
        Submission job = Submission.ofScript("true").withAttribute("Hold_Types", "u");
        Submission listed = job.withAlternatives(List.of(
                Map.of("select", "1:ncpus=8", "walltime", "600"), Map.of("select", "2:ncpus=4", "walltime", "900")));
        Submission bars = job.withResource("select", "1:ncpus=8 || 2:ncpus=4")
                .withResource("job_wide", "walltime=600 || walltime=900");
        Submission json =
                job.withResource("jsonselect", "[{'ncpus':8,'walltime':600},{'count':2,'ncpus':4,'walltime':900}]");

        for (Submission form : List.of(listed, bars, json)) {
            assertThat(PBS.alternativesOf(pbs.submit(form.withResource("place", "scatter"))))
                    .isEqualTo(TWO_SHAPES);
        }
        PartitionedSite.assertRefused(
                15014, () -> pbs.submit(job.withAlternatives(List.of(Map.of("ncpus", "1"), Map.of()))));
    }
}
