package org.millrace.model.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.millrace.model.access.Role;
import org.millrace.model.config.Setting.Operation;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.resource.ResourceCatalog;

class AttributeEditorTest {
    private final AttributeEditor editor =
            new AttributeEditor(ObjectKind.QUEUE, Role.MANAGER, ResourceCatalog.BUILT_IN);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Priority               | 10           | ADD    | 5         | 15
            Priority               | 10           | REMOVE | 15        | -5
            resources_max.mem      | 1gb          | ADD    | 512mb     | 1536mb
            resources_max.mem      | 1kb          | ADD    | 1b        | 1025b
            resources_max.walltime | 1h           | REMOVE | 90        | 00:58:30
            acl_users              | ann,bob      | ADD    | eve,ann   | ann,bob,eve
            acl_users              | ann,bob      | REMOVE | ann       | bob
            max_run                | [u:ann=1]    | ADD    | [g:x=2]   | [u:ann=1],[g:x=2]
            max_run                | [u:ann=1]    | SET    | [g:x=2]   | [g:x=2]
            max_run_res.mem        | [u:ann=1G]   | ADD    | [u:ann=2G] | [u:ann=2gb]
            queue_type             | e            | SET    | ROU       | Route
            """)
    void combinesByType(String name, String first, Operation operation, String second, String result) {
        assertThat(edit(Setting.set(name, first), new Setting(name, operation, second)))
                .containsExactly(Map.entry(name, result));
    }

    @Test
    void addingStartsFromTheDefault() {
        assertThat(edit(new Setting("KILL_DELAY", Operation.ADD, "5"))).containsExactly(Map.entry("kill_delay", "15"));
    }

    @Test
    void attributeWithNothingLeftIsUnset() {
        assertThat(edit(Setting.set("acl_users", "ann"), new Setting("acl_users", Operation.REMOVE, "ann")))
                .isEmpty();
        assertThat(edit(Setting.set("max_run", "[u:a=1]"), new Setting("max_run", Operation.REMOVE, "[u:a]")))
                .isEmpty();
        assertThat(edit(Setting.set("comment", "x"), Setting.set("comment", "")))
                .isEmpty();
    }

    @Test
    void unsettingWithNoResourceClearsThemAll() {
        assertThat(edit(
                        Setting.set("resources_max.ncpus", "2"),
                        Setting.set("resources_max.mem", "2gb"),
                        Setting.set("resources_min.ncpus", "1"),
                        Setting.unset("resources_max")))
                .containsOnlyKeys("resources_min.ncpus");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            comment             | ADD    | more | BAD_VALUE
            resources_max.mem   | REMOVE | 1gb  | BAD_VALUE
            resources_max.ncpus | SET    | -1   | BAD_VALUE
            resources_max.ncpus | SET    | ''   | BAD_VALUE
            resources_max       | SET    | 1    | UNKNOWN_RESOURCE
            resources_max.ncpu  | UNSET  | ''   | UNKNOWN_RESOURCE
            comment.ncpus       | SET    | 1    | UNDEFINED_ATTRIBUTE
            state_count         | UNSET  | ''   | READ_ONLY
            """)
    void refuses(String name, Operation operation, String value, PbsError error) {
        assertThatThrownBy(() -> edit(new Setting(name, operation, value)))
                .isInstanceOfSatisfying(
                        PbsException.class,
                        refusal -> assertThat(refusal.error()).isEqualTo(error));
    }

    @Test
    void objectCannotOutgrowARecord() {
        String names =
                IntStream.range(0, 6000).mapToObj(number -> "name" + number).collect(Collectors.joining(","));

        assertThat(edit(Setting.set("acl_users", names), Setting.set("acl_groups", names)))
                .hasSize(2);
        assertThatThrownBy(() -> edit(
                        Setting.set("acl_users", names),
                        Setting.set("acl_groups", names),
                        Setting.set("acl_hosts", names)))
                .hasMessage("Request too large");
    }

    @Test
    void olderRunLimitsGiveWayToTheNewer() {
        ConfigObject queue = new ConfigObject(
                ObjectKind.QUEUE,
                "q",
                1,
                edit(
                        Setting.set("max_running", "9"),
                        Setting.set("max_user_run", "2"),
                        Setting.set("max_run", "[u:PBS_GENERIC=3]"),
                        Setting.set("max_group_res.ncpus", "8"),
                        Setting.set("max_run_res.ncpus", "[u:ann=4]")));

        RunLimits limits = RunLimits.of(queue);

        assertThat(limits.jobs()).hasToString("[o:PBS_ALL=9],[u:PBS_GENERIC=3]");
        assertThat(limits.resources()).hasToString("{ncpus=[g:PBS_GENERIC=8],[u:ann=4]}");
    }

    @Property(seed = "23", tries = 1000)
    void whateverIsAcceptedCanBeSetAgainAsItIsShown(@ForAll("settings") List<Setting> settings) {
        SortedMap<String, String> attributes = new TreeMap<>();
        for (Setting setting : settings) {
            try {
                attributes = editor.edit(attributes, List.of(setting));
            } catch (PbsException refusal) {
                assertThat(refusal.getMessage()).doesNotContain("\n");
            }
        }
        Setting[] shown = attributes.entrySet().stream()
                .map(entry -> Setting.set(entry.getKey(), entry.getValue()))
                .toArray(Setting[]::new);

        assertThat(edit(shown)).isEqualTo(attributes);
    }

    @Provide
    Arbitrary<List<Setting>> settings() {
        return Combinators.combine(
                        Arbitraries.of(
                                "priority",
                                "comment",
                                "enabled",
                                "acl_users",
                                "max_run",
                                "max_run_res.mem",
                                "resources_max.mem",
                                "resources_max.ncpus",
                                "resources_max.cput",
                                "resources_max.vntype",
                                "resources_max.a\nb",
                                "."),
                        Arbitraries.of(Operation.class),
                        Arbitraries.of(
                                "",
                                " ",
                                "t",
                                "7",
                                "-7",
                                "999999999999999999",
                                "4000pb",
                                "1:30",
                                "a, b",
                                "a\nb",
                                "[u:a=1]",
                                "[u:a=2gb],[g:b=1]",
                                "[u:a]"))
                .as(Setting::new)
                .list()
                .ofMaxSize(12);
    }

    private SortedMap<String, String> edit(Setting... settings) {
        return editor.edit(new TreeMap<>(), List.of(settings));
    }
}
