package org.millrace.tools;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.net.InetAddress;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("org.millrace");
    private static final List<String> MODULES = List.of(
            "model", "schemas", "owner", "commands", "scheduler", "projections", "ifl", "agent", "server", "tools");

    private static final DescribedPredicate<JavaAccess<?>> THE_OUTSIDE_WORLD = DescribedPredicate.describe(
            "a clock, a random source, a file, a socket, a thread or the process's own settings",
            access -> (access.getTargetOwner().getName() + "." + access.getName())
                    .matches(String.join(
                            "|",
                            "java\\.time\\.\\w+\\.(now|system\\w*)",
                            "java\\.lang\\.System\\.(?!arraycopy|lineSeparator).*",
                            "java\\.lang\\.(Runtime|ProcessBuilder|Thread)\\..*",
                            "java\\.lang\\.Math\\.random",
                            "java\\.util\\.(UUID\\.randomUUID|.*Random\\..*|Locale\\.getDefault|TimeZone\\.getDefault)",
                            "java\\.security\\.SecureRandom\\..*",
                            "java\\.io\\.(File|FileInputStream|FileOutputStream|FileReader|FileWriter|RandomAccessFile)\\..*",
                            "java\\.nio\\.(file\\.Files|channels)\\..*",
                            "java\\.net\\.(?!URLEncoder|URI).*")));

    @ParameterizedTest
    @CsvSource({
        "model, ''",
        "schemas, model",
        "owner, model schemas",
        "commands, model schemas owner",
        "scheduler, model schemas owner",
        "projections, model schemas owner commands scheduler",
        "ifl, model",
        "agent, model schemas",
        "server, model schemas owner commands scheduler projections ifl"
    })
    void aModuleUsesOnlyThoseBelowIt(String module, String allowed) {
        String[] forbidden = MODULES.stream()
                .filter(other ->
                        !other.equals(module) && !List.of(allowed.split(" ")).contains(other))
                .map(other -> "org.millrace." + other + "..")
                .toArray(String[]::new);

        noClasses()
                .that()
                .resideInAPackage("org.millrace." + module + "..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(forbidden)
                .check(PRODUCT);
    }

    /** On many laptops and in many containers it resolves to nothing, or only after a long wait. */
    @Test
    void nothingLooksUpTheMachinesOwnName() {
        noClasses()
                .should()
                .callMethod(InetAddress.class, "getLocalHost")
                .orShould()
                .callMethod(InetAddress.class, "getCanonicalHostName")
                .check(PRODUCT);
    }

    @Test
    void ownersArePure() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "org.millrace.commands..",
                        "org.millrace.scheduler..",
                        "org.millrace.owner",
                        "org.millrace.owner.table",
                        "org.millrace.model..")
                .and()
                .doNotHaveSimpleName("BearerToken")
                .should()
                .accessTargetWhere(THE_OUTSIDE_WORLD)
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.kafka..", "org.rocksdb..", "org.slf4j..")
                .check(PRODUCT);
    }

    @Test
    void aPbsCommandHasOnlyItsCallerAndTheClient() {
        noClasses()
                .that()
                .resideInAPackage("org.millrace.tools.pbs..")
                .should()
                .accessTargetWhere(THE_OUTSIDE_WORLD)
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.millrace.server..",
                        "org.millrace.schemas..",
                        "org.millrace.projections..",
                        "org.millrace.commands..",
                        "org.millrace.agent..",
                        "org.millrace.tools.host..",
                        "org.millrace.tools.launcher..")
                .check(PRODUCT);
    }

    @Test
    void theClientAndTheAgentKnowNothingOfKafka() {
        noClasses()
                .that()
                .resideInAnyPackage("org.millrace.ifl..", "org.millrace.agent..", "org.millrace.projections..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.kafka..")
                .check(PRODUCT);
    }
}
