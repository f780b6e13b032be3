//! Branches, loops, switches, calls and returns, and the company that each leaves to the statements inside it.

use super::{Company, Feature, Thread, memory};
use crate::generate::Generator;
use crate::generate::types::{I1, I32, Value};

const MOST_ITERATIONS: u32 = 3;

impl Generator {
    /// Jumps to `label` if the condition holds, and goes on in a new block otherwise.
    fn jump_if(&self, condition: &Value, label: &str) {
        let next = self.name("next");
        self.line(format!("br {condition}, label %{label}, label %{next}"));
        self.start_block(&next);
    }

    /// Ends the current block with a jump to `target`, and starts the block `label`.
    fn jump_and_start(&self, target: &str, label: &str) {
        self.line(format!("br label %{target}"));
        self.start_block(label);
    }

    pub(super) fn when(&self, condition: &Value, body: impl FnOnce()) {
        let [then, end] = ["then", "end"].map(|stem| self.name(stem));
        self.line(format!("br {condition}, label %{then}, label %{end}"));
        self.start_block(&then);
        body();
        self.jump_and_start(&end, &end);
    }
}

fn lanes(mask: Option<Value>) -> Company {
    mask.map_or(Company::Alone, Company::Lanes)
}

/// A number below `limit` on which the lanes of a warp agree, and the company of those that act on it alike.
fn agreed_below(t: &Thread, company: &Company, limit: u32) -> (Value, Company) {
    if t.g.one_in(2) {
        (t.block_below(limit), company.clone())
    } else {
        (t.warp_below(limit), lanes(t.divergent_mask(company)))
    }
}

pub fn branch(t: &Thread, company: &Company) {
    let g = t.g;
    let (condition, taken, other) = if g.one_in(2) {
        let (number, inside) = agreed_below(t, company, 3);
        (g.compare(g.pick(&["icmp eq", "icmp ne"]), &number, &I32.value(0)), inside.clone(), inside)
    } else if let Some(mask) = t.divergent_mask(company) {
        let (condition, ayes) = split(t, &mask);
        let noes = t.without(&mask, &ayes);
        (condition, Company::Lanes(ayes), Company::Lanes(noes))
    } else {
        (t.condition(), Company::Alone, Company::Alone)
    };
    if g.one_in(2) {
        return g.when(&condition, || t.body(&taken));
    }
    let [then, end] = ["then", "end"].map(|stem| g.name(stem));
    g.jump_if(&condition, &then);
    t.body(&other);
    g.jump_and_start(&end, &then);
    t.body(&taken);
    g.jump_and_start(&end, &end);
}

/// A condition, and the lanes of `mask` in which it holds. Some take no vote.
fn split(t: &Thread, mask: &Value) -> (Value, Value) {
    let g = t.g;
    if g.one_in(4) {
        let count = g.pick(&[16, 1 + g.below(31)]);
        return (g.compare("icmp ult", &t.lane, &I32.value(count)), g.with_literal("and", mask, (1u32 << count) - 1));
    }
    let condition = t.condition();
    let ayes = t.ballot(mask, &condition);
    (condition, ayes)
}

/// Counts from zero to `trips`. `body` gets the test of the count, and the labels to break and to continue at.
fn counted_loop(g: &Generator, trips: &Value, body: impl FnOnce(&Value, &str, &str)) {
    let [head, latch, end] = ["head", "latch", "end"].map(|stem| g.name(stem));
    let counter = g.alloca(&I32, 4);
    g.store(&I32.value(0), &counter, 4);
    g.jump_and_start(&head, &head);
    let count = g.load(&I32, &counter, 4);
    body(&g.compare("icmp uge", &count, trips), &end, &latch);
    g.jump_and_start(&latch, &latch);
    g.store(&g.with_literal("add", &count, 1), &counter, 4);
    g.jump_and_start(&head, &end);
}

pub fn repeat(t: &Thread, company: &Company) {
    if t.g.one_in(2) { agreed_loop(t, company) } else { divergent_loop(t, company) }
}

fn agreed_loop(t: &Thread, company: &Company) {
    let g = t.g;
    let (number, inside) = agreed_below(t, company, MOST_ITERATIONS);
    let trips = g.pick(&[number.clone(), g.with_literal("add", &number, 1), I32.value(2)]);
    counted_loop(g, &trips, |is_done, end, latch| {
        g.jump_if(is_done, end);
        t.body(&inside);
        if g.one_in(3) {
            g.jump_if(&agreed_condition(t, &inside), g.pick(&[end, latch]));
            t.body(&inside);
        }
    });
}

/// A condition on which the whole company agrees, by a vote where it can hold one.
fn agreed_condition(t: &Thread, company: &Company) -> Value {
    let g = t.g;
    let number = match (company, t.mask(company)) {
        (Company::Block, _) if t.plan.has(Feature::Barriers) => memory::count_votes(t),
        (Company::Lanes(_), Some(mask)) => g.intrinsic("ctpop", &I32, &[&t.ballot(&mask, &t.condition())]),
        _ => t.block_below(2),
    };
    g.compare("icmp eq", &g.with_literal("and", &number, 1), &I32.value(0))
}

/// Each lane has its own trip count, and may break or continue. Votes keep track of the lanes that remain.
fn divergent_loop(t: &Thread, company: &Company) {
    let g = t.g;
    let remaining = t.divergent_mask(company).map(|mask| {
        let slot = g.alloca(&I32, 4);
        g.store(&mask, &slot, 4);
        slot
    });
    // Gives the company of the lanes that do not jump. Those that continue are back for the next iteration.
    let part = |condition: &Value, label: &str, is_for_good: bool| {
        let staying = remaining.as_ref().map(|slot| {
            let mask = g.load(&I32, slot, 4);
            let staying = if g.one_in(2) {
                t.without(&mask, &t.ballot(&mask, condition))
            } else {
                t.ballot(&mask, &g.with_literal("xor", condition, true))
            };
            if is_for_good {
                g.store(&staying, slot, 4);
            }
            staying
        });
        g.jump_if(condition, label);
        lanes(staying)
    };
    counted_loop(g, &t.noise_below(MOST_ITERATIONS + 1), |is_done, end, latch| {
        t.body(&part(is_done, end, true));
        if g.one_in(3) {
            t.body(&part(&t.condition(), end, true));
        }
        // A lane that continued would miss the vote of a later break.
        if g.one_in(3) {
            t.body(&part(&t.condition(), latch, false));
        }
    });
}

/// The last case is the default, and a case may fall through to the next.
pub fn switch(t: &Thread, company: &Company) {
    let (g, count) = (t.g, 3 + t.g.below(2));
    let falls_through: Vec<_> = (0..count).map(|case| case + 1 < count && g.one_in(4)).collect();
    let (key, companies) = if g.one_in(3) {
        let (key, inside) = agreed_below(t, company, count);
        (key, vec![inside; count as usize])
    } else {
        let (key, mask) = (t.noise_below(count), t.divergent_mask(company));
        let reaching = |case: u32| {
            let first = (0..case).rev().take_while(|&earlier| falls_through[earlier as usize]).last().unwrap_or(case);
            let arrives = g.compare("icmp ule", &g.with_literal("sub", &key, first), &I32.value(case - first));
            lanes(mask.as_ref().map(|mask| t.ballot(mask, &arrives)))
        };
        let companies = (0..count).map(reaching).collect();
        (key, companies)
    };
    let (mut labels, end): (Vec<_>, _) = ((0..count).map(|_| g.name("case")).collect(), g.name("end"));
    let (default, others) = labels.split_last().expect("there are cases");
    let cases: String = others.iter().enumerate().map(|(case, label)| format!(" i32 {case}, label %{label}")).collect();
    g.line(format!("switch {key}, label %{default} [{cases} ]"));
    g.start_block(&labels[0]);
    labels.push(end.clone());
    for ((inside, next), falls_through) in companies.iter().zip(&labels[1..]).zip(falls_through) {
        t.body(inside);
        g.jump_and_start(if falls_through { next } else { &end }, next);
    }
}

pub fn call(t: &Thread, company: &Company) {
    let (g, functions) = (t.g, &t.plan.warp_functions);
    let mask = if matches!(company, Company::Block) && g.one_in(2) { None } else { t.divergent_mask(company) };
    let symbol = if mask.is_some() && !functions.borrow().is_empty() && g.one_in(2) {
        g.pick(&functions.borrow())
    } else {
        define_function(t, company, mask.is_some())
    };
    for _ in 0..1 + g.below(2) {
        let arguments: Vec<_> = [t.hash()].into_iter().chain(mask.clone()).collect();
        t.set_hash(&g.call(&symbol, &I32, &arguments));
    }
}

/// A function from the hash to the next one.
fn define_function(t: &Thread, company: &Company, takes_mask: bool) -> String {
    let (g, symbol) = (t.g, t.g.symbol("f"));
    g.function(&symbol, &vec![I32; 1 + usize::from(takes_mask)], |parameters| {
        let callee = Thread::in_function(g, t.plan, &parameters[0]);
        let inside = if !takes_mask && matches!(company, Company::Block) {
            Company::Block
        } else {
            lanes(parameters.get(1).cloned())
        };
        callee.body(&inside);
        if g.one_in(3) {
            // Lanes that return from the function meet the others again in the caller.
            let (leaves, staying) = match callee.divergent_mask(&inside) {
                Some(mask) => {
                    let (condition, ayes) = split(&callee, &mask);
                    (condition, Company::Lanes(callee.without(&mask, &ayes)))
                }
                None => (callee.condition(), Company::Alone),
            };
            return_if(g, &leaves, || format!("ret {}", callee.hash()));
            callee.body(&staying);
        }
        callee.hash()
    });
    if takes_mask {
        t.plan.warp_functions.borrow_mut().push(symbol.clone());
    }
    symbol
}

fn return_if(g: &Generator, condition: &Value, terminator: impl FnOnce() -> String) {
    let [exit, next] = ["exit", "next"].map(|stem| g.name(stem));
    g.line(format!("br {condition}, label %{exit}, label %{next}"));
    g.start_block(&exit);
    g.line(terminator());
    g.start_block(&next);
}

/// Some threads return from the kernel. Later masks still name them, as CUDA allows.
pub fn leave(t: &Thread, _: &Company) {
    let g = t.g;
    let leaves = g.binary("and", &t.condition(), &if g.one_in(2) { t.condition() } else { I1.value(true) });
    return_if(g, &leaves, || {
        t.store_result();
        "ret void".to_owned()
    });
}
