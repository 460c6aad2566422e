// Checks a module layer that is defined at run time: its loader, exports, resources and services.
// stress: 499
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.ModuleAttribute;
import java.lang.constant.*;
import java.lang.module.ModuleFinder;
import java.nio.file.*;
import java.util.*;
import java.util.function.Supplier;

public class ModuleLayers {
    static void write(Path file, byte[] bytes) throws Exception {
        Files.createDirectories(file.getParent());
        Files.write(file, bytes);
    }

    static byte[] supplier(ClassDesc name) {
        return ClassFile.of().build(name, type -> type.withFlags(ACC_PUBLIC).withInterfaceSymbols(ClassDesc.of(Supplier.class.getName()))
                .withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC, code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
                .withMethodBody("get", MethodTypeDesc.of(CD_Object), ACC_PUBLIC, code -> code.ldc(name).areturn()));
    }

    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory("layer");
        ClassDesc shown = ClassDesc.of("shop.api.Shown"), concealed = ClassDesc.of("shop.inner.Concealed");
        write(folder.resolve("shop/api/Shown.class"), supplier(shown));
        write(folder.resolve("shop/inner/Concealed.class"), supplier(concealed));
        write(folder.resolve("shop/inner/secret.txt"), "secret".getBytes());
        write(folder.resolve("notes.txt"), "notes".getBytes());
        write(folder.resolve("module-info.class"), ClassFile.of().buildModule(ModuleAttribute.of(ModuleDesc.of("shop"), module -> module
                .moduleVersion("1.2").requires(ModuleDesc.of("java.base"), ACC_MANDATED, null).exports(PackageDesc.of("shop.api"), 0)
                .provides(ClassDesc.of(Supplier.class.getName()), concealed))));

        ModuleLayer boot = ModuleLayer.boot();
        var configuration = boot.configuration().resolve(ModuleFinder.of(folder), ModuleFinder.of(), Set.of("shop"));
        var controller = ModuleLayer.defineModulesWithOneLoader(configuration, List.of(boot), ClassLoader.getSystemClassLoader());
        ModuleLayer layer = controller.layer();
        Module shop = layer.findModule("shop").get();
        System.out.println(shop.getDescriptor().toNameAndVersion() + " " + (shop.getLayer() == layer) + " " + new TreeSet<>(shop.getPackages()));
        System.out.println(shop.canRead(Object.class.getModule()) + " " + shop.canRead(ModuleLayers.class.getModule())
                + " " + shop.isExported("shop.api") + " " + shop.isExported("shop.inner") + " " + layer.findModule("java.base"));
        Class<?> api = layer.findLoader("shop").loadClass("shop.api.Shown"), inner = Class.forName(shop, "shop.inner.Concealed");
        System.out.println(((Supplier<?>) api.getConstructor().newInstance()).get() + " in " + api.getModule());
        System.out.println(new String(shop.getResourceAsStream("notes.txt").readAllBytes()) + " " + inner.getResourceAsStream("secret.txt"));
        try {
            inner.getConstructor().newInstance();
        } catch (IllegalAccessException e) {
            System.out.println(e.getMessage().replaceAll("@\\w+", ""));
        }
        for (Supplier<?> provider : ServiceLoader.load(layer, Supplier.class)) System.out.println("provided " + provider.get());
        controller.addOpens(shop, "shop.inner", ModuleLayers.class.getModule());
        System.out.println(inner.getConstructor().newInstance().getClass() + " " + new String(inner.getResourceAsStream("secret.txt").readAllBytes()));
        for (Path file : Files.walk(folder).sorted(Comparator.reverseOrder()).toList()) Files.delete(file);
    }
}
