//! Finds or declares the intrinsics that passes call.

use super::{Constant, Declaration, Function, Module, Symbol, Type, Value};

impl Function<'_> {
    /// Returns the callee for a call with these arguments. `family` is the intrinsic's name without `llvm.` and without
    /// a type. The intrinsic is overloaded on its first vector argument, or else on its result.
    pub fn intrinsic(&mut self, module: &Module, family: &str, result: Type, arguments: &[Value]) -> Value {
        let types = &module.types;
        let parameters: Vec<Type> = arguments.iter().map(|&argument| self.ty(argument)).collect();
        let overload = parameters.iter().copied().find(|&ty| types.lanes(ty).is_some()).unwrap_or(result);
        let lanes = types.lanes(overload).map_or_else(String::new, |(lanes, _)| format!("v{lanes}"));
        let element = types.scalar(overload);
        let element = element.float_width().map_or_else(|| types.display(element), |bits| format!("f{bits}"));
        let name = format!("llvm.{family}.{lanes}{element}");
        let callee = match module.symbols.get(&Symbol::Name(name.clone().into_bytes().into())) {
            Some(&global) => Constant::Global(global),
            None => {
                let spelling = self.add_text(format!("@{name}").as_bytes());
                self.declarations.insert(name, Declaration { result, parameters });
                Constant::Spelled(spelling)
            }
        };
        self.constant(Type::pointer(module.address_spaces.program), callee)
    }
}
